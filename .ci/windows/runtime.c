// What Rust's standard library takes from Microsoft's C runtime, and MinGW's lacks.

int _fltused;

// A panic is a C++ exception, whose type descriptor points at this table. Nothing calls through it.
const void *const type_info_vtable __asm__("\"??_7type_info@@6B@\"") = 0;
