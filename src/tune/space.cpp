#include "tune/space.hpp"
