#include "transfer/cli/run.hpp"

int main(int argc, char** argv) { return photofinish::transfer::run_program(argc, argv); }
