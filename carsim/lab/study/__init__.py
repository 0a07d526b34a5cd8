"""Blind playtests: which tune people drive best, and which feels natural."""
