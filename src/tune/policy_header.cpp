#include "tune/policy_header.hpp"
