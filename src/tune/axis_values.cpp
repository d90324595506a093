#include "tune/axis_values.hpp"
