#include "tune/search.hpp"
