#pragma once

namespace carom::cli {

/// Keeps the kernels to the instruction set that CAROM_SIMD names, if it is set. Throws InputError if there is none
/// such.
void limit_instruction_set();

}  // namespace carom::cli
