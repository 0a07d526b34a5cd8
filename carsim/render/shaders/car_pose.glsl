// Moves a car's mesh, with its wheels, to its pose.

#ifdef VERTEX
uniform mat4x3 pose;
uniform vec3 hubs[9];   // by slot: four wheels, the body, and what rises with each wheel
uniform vec3 turns[9];  // steering angle, angle around the axle, blur
in vec3 in_position;
in vec3 in_normal;
in vec2 in_part;  // finish, slot

void place(out vec3 placed, out vec3 facing) {
    int slot = int(in_part.y);
    vec2 c = cos(turns[slot].xy), s = sin(turns[slot].xy);
    mat3 turn = mat3(c.x, s.x, 0, -s.x, c.x, 0, 0, 0, 1) * mat3(c.y, 0, -s.y, 0, 1, 0, s.y, 0, c.y);
    placed = pose * vec4(turn * in_position + hubs[slot], 1.0);
    facing = mat3(pose) * (turn * in_normal);
}
#endif
