"""What every window shares: the loop, Dear ImGui, the look, and sliders made from a Schema."""
