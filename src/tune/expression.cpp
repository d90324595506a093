#include "tune/expression.hpp"
