#include "interop/src/format_table.hpp"

#include <glad/gl.h>

namespace cuscope {
namespace {

constexpr FormatRow rows[] = {
    {Format::r8, Type::u8, 1, GL_R8, GL_RED, GL_UNSIGNED_BYTE, 61},
    {Format::r8i, Type::i8, 1, GL_R8I, GL_RED_INTEGER, GL_BYTE, 64},
    {Format::r8ui, Type::u8, 1, GL_R8UI, GL_RED_INTEGER, GL_UNSIGNED_BYTE, 62},
    {Format::r16, Type::u16, 1, GL_R16, GL_RED, GL_UNSIGNED_SHORT, 56},
    {Format::r16i, Type::i16, 1, GL_R16I, GL_RED_INTEGER, GL_SHORT, 59},
    {Format::r16ui, Type::u16, 1, GL_R16UI, GL_RED_INTEGER, GL_UNSIGNED_SHORT, 57},
    {Format::r16f, Type::f16, 1, GL_R16F, GL_RED, GL_HALF_FLOAT, 54},
    {Format::r32i, Type::i32, 1, GL_R32I, GL_RED_INTEGER, GL_INT, 43},
    {Format::r32ui, Type::u32, 1, GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT, 42},
    {Format::r32f, Type::f32, 1, GL_R32F, GL_RED, GL_FLOAT, 41},
    {Format::rg8, Type::u8, 2, GL_RG8, GL_RG, GL_UNSIGNED_BYTE, 49},
    {Format::rg8i, Type::i8, 2, GL_RG8I, GL_RG_INTEGER, GL_BYTE, 52},
    {Format::rg8ui, Type::u8, 2, GL_RG8UI, GL_RG_INTEGER, GL_UNSIGNED_BYTE, 50},
    {Format::rg16, Type::u16, 2, GL_RG16, GL_RG, GL_UNSIGNED_SHORT, 35},
    {Format::rg16i, Type::i16, 2, GL_RG16I, GL_RG_INTEGER, GL_SHORT, 38},
    {Format::rg16ui, Type::u16, 2, GL_RG16UI, GL_RG_INTEGER, GL_UNSIGNED_SHORT, 36},
    {Format::rg16f, Type::f16, 2, GL_RG16F, GL_RG, GL_HALF_FLOAT, 34},
    {Format::rg32i, Type::i32, 2, GL_RG32I, GL_RG_INTEGER, GL_INT, 18},
    {Format::rg32ui, Type::u32, 2, GL_RG32UI, GL_RG_INTEGER, GL_UNSIGNED_INT, 17},
    {Format::rg32f, Type::f32, 2, GL_RG32F, GL_RG, GL_FLOAT, 16},
    {Format::rgba8, Type::u8, 4, GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE, 28},
    {Format::rgba8i, Type::i8, 4, GL_RGBA8I, GL_RGBA_INTEGER, GL_BYTE, 32},
    {Format::rgba8ui, Type::u8, 4, GL_RGBA8UI, GL_RGBA_INTEGER, GL_UNSIGNED_BYTE, 30},
    {Format::rgba16, Type::u16, 4, GL_RGBA16, GL_RGBA, GL_UNSIGNED_SHORT, 11},
    {Format::rgba16i, Type::i16, 4, GL_RGBA16I, GL_RGBA_INTEGER, GL_SHORT, 14},
    {Format::rgba16ui, Type::u16, 4, GL_RGBA16UI, GL_RGBA_INTEGER, GL_UNSIGNED_SHORT, 12},
    {Format::rgba16f, Type::f16, 4, GL_RGBA16F, GL_RGBA, GL_HALF_FLOAT, 10},
    {Format::rgba32i, Type::i32, 4, GL_RGBA32I, GL_RGBA_INTEGER, GL_INT, 4},
    {Format::rgba32ui, Type::u32, 4, GL_RGBA32UI, GL_RGBA_INTEGER, GL_UNSIGNED_INT, 3},
    {Format::rgba32f, Type::f32, 4, GL_RGBA32F, GL_RGBA, GL_FLOAT, 2},
};

}  // namespace

std::span<const FormatRow> formatTable() { return rows; }

int sizeOf(Format format) { return sizeOf(rowOf(format).type) * rowOf(format).channels; }

}  // namespace cuscope
