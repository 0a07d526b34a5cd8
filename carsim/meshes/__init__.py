"""Reads mesh files, for gyms and cars, and finds the body and wheels in a car's model."""
