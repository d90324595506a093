#include "tune/user_template.hpp"
