// A texture stretched over the view.

varying vec2 v_place;

#ifdef VERTEX
void main() {
    v_place = corner * 0.5 + 0.5;
    gl_Position = vec4(corner, 0.0, 1.0);
}
#else
void main() {
    gl_FragColor = texture2D(image, v_place);
}
#endif
