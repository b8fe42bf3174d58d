#include "interop/src/gl_buffer.hpp"

#include <cuscope/error.hpp>

#include <limits>

#include "interop/src/text.hpp"

namespace cuscope {
namespace {

GLint64 parameterOf(GLuint buffer, GLenum name) {
    const BindingScope bound(GL_COPY_READ_BUFFER, buffer);
    GLint64 value = 0;
    gl().GetBufferParameteri64v(GL_COPY_READ_BUFFER, name, &value);
    return value;
}

void copyBuffer(GLuint from, GLuint to, std::size_t bytes) {
    const BindingScope source(GL_COPY_READ_BUFFER, from);
    const BindingScope destination(GL_COPY_WRITE_BUFFER, to);
    gl().CopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, 0, 0, static_cast<GLsizeiptr>(bytes));
}

}  // namespace

GlBuffer::GlBuffer(std::size_t bytes) {
    requireGlContext();
    gl().GenBuffers(1, owned_.out());
    id_ = owned_.get();
    resize(bytes);
}

GlBuffer GlBuffer::borrow(GLuint id) {
    requireGlContext();
    if (gl().IsBuffer(id) == GL_FALSE) throw InputError(concat(id, " is not a buffer of the current GL context"));
    GlBuffer buffer;
    buffer.id_ = id;
    buffer.bytes_ = parameterOf(id, GL_BUFFER_SIZE);
    buffer.immutable_ = gl().ARB_buffer_storage != 0 && parameterOf(id, GL_BUFFER_IMMUTABLE_STORAGE) != 0;
    if (buffer.bytes_ == 0) throw InputError(concat("GL buffer ", id, " has no storage yet"));
    return buffer;
}

void GlBuffer::checkResize(std::size_t bytes) const {
    if (immutable_) throw InputError(concat("GL buffer ", id_, " has immutable storage, so it cannot be resized"));
    if (bytes == 0 || bytes > static_cast<std::size_t>(std::numeric_limits<GLsizeiptr>::max())) {
        throw InputError(concat("a vertex buffer cannot have ", bytes, " bytes"));
    }
}

void GlBuffer::resize(std::size_t bytes) {
    checkResize(bytes);
    const BindingScope bound(GL_COPY_WRITE_BUFFER, id_);
    gl().BufferData(GL_COPY_WRITE_BUFFER, static_cast<GLsizeiptr>(bytes), nullptr, GL_DYNAMIC_DRAW);
    bytes_ = parameterOf(id_, GL_BUFFER_SIZE);
    if (bytes_ != bytes) throw MachineError(concat("GL has no memory for a buffer of ", bytes, " bytes"));
}

void GlBuffer::upload(const void* data, GLuint buffer) {
    if (buffer != 0) return copyBuffer(buffer, id_, bytes_);
    const BindingScope bound(GL_COPY_WRITE_BUFFER, id_);
    gl().BufferSubData(GL_COPY_WRITE_BUFFER, 0, static_cast<GLsizeiptr>(bytes_), data);
}

void GlBuffer::download(void* data, GLuint buffer) const {
    if (buffer != 0) return copyBuffer(id_, buffer, bytes_);
    const BindingScope bound(GL_COPY_READ_BUFFER, id_);
    gl().GetBufferSubData(GL_COPY_READ_BUFFER, 0, static_cast<GLsizeiptr>(bytes_), data);
}

}  // namespace cuscope
