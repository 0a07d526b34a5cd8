// Stretches or shrinks the finished picture over the viewport.

#ifdef FRAGMENT
uniform sampler2D picture;
out vec4 pixel;

void main() {
    pixel = texture(picture, place);
}
#endif
