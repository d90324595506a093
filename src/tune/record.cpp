#include "tune/record.hpp"
