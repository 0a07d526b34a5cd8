"""What the car drives on: gyms, their pieces and their surfaces."""
