#pragma once

#include "transfer/measure/request.hpp"
#include "transfer/report/findings.hpp"

namespace photofinish::transfer {
/// Each algorithm at each chunk size. If there are several, and a buffer for each column, then
/// last of all the choice by column. `why_no_gpu` explains a processor that the user did not pick.
/// @throws bad_input if a codec is not to be had, or none of them takes a key of -K.
std::vector<candidate> candidates_for(const request& asked, processor on,
                                      const std::string& why_no_gpu);

/// One for each buffer.
std::vector<codec> codecs_for(const request& asked, const candidate& tried, const packing& plan);

/// What one codec made of one buffer.
struct column_option {
  codec with;
  double wire_bytes = 0;
  double codec_seconds = 0;
};

/// For each buffer, the option that brings the pipeline's slower half, the link or the codecs, to
/// the least time.
std::vector<codec> choose_per_column(const std::vector<std::vector<column_option>>& options,
                                     double link_rate);
}  // namespace photofinish::transfer
