#pragma once

#include "ab/resume_file.hpp"

namespace photofinish::ab {
/// The results folder that is `named`, or else that of the race which stopped last, here or under
/// `output_folder`.
/// @throws bad_input if it has no race to go on with.
fs::path folder_to_resume(const std::string& named, const std::string& output_folder);

/// @throws bad_input unless `heading` has the saved race's code.
void require_same_code(const resume_file& saved, const compare::comparison& heading);

/// @throws bad_input unless the guard's GPU is of the model that the saved rounds ran on.
void require_same_gpu(const resume_file& saved, const race::gpu_guard& guard);
}  // namespace photofinish::ab
