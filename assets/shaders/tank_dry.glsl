// Lays the dry parts of the bodies over the liquid. A vertex's position is its clip coordinates.

#ifdef VERTEX
void main() {
    gl_Position = vec4(position.xy, 0.0, 1.0);
}
#else
void main() {
    float dry;
    vec4 body = bodies_at(gl_FragCoord.xy, dry);
    gl_FragColor = body * dry;
}
#endif
