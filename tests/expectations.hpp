#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <functional>
#include <string>

/// Passes if `action` throws an `Error` whose message holds `words`.
template <typename Error>
testing::AssertionResult throws_saying(const std::string& words,
                                       const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    if (std::string(error.what()).find(words) != std::string::npos) {
      return testing::AssertionSuccess();
    }
    return testing::AssertionFailure() << "'" << words << "' is not in: " << error.what();
  }
  return testing::AssertionFailure() << "nothing was thrown; expected: " << words;
}
