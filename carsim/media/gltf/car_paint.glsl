#ifdef FRAGMENT
vec3 paint_at(vec3 place, int finish, inout vec3 glow) {  // finish is an assembly.Finish
    vec3 p = vec3(place.x, abs(place.y), place.z);
    float pixel_m = 0.6 * length(fwidth(place)) + 1e-5;
    Coat coat = finish == 0 ? body(p, pixel_m) : finish == 1 ? cabin(p, pixel_m) : wheel(p, pixel_m, 0.0);
    glow = coat.glow;
    return coat.color + glow;
}
#endif
