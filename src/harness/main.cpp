#include <nvbench/main.cuh>

// Nothing else may be here. If the linker took this file for an inline function, a program with its
// own main would have two.
int main(int argc, char** argv) { return nvbench::detail::standard_main(argc, argv); }
