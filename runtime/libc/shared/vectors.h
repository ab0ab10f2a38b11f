// The other forms of read and write. They are written on those two, so that a
// hunt and a replay number the calls alike.
#include <sys/uio.h>
#include <unistd.h>

static ssize_t move_parts(int descriptor, const struct iovec *parts, int count, int writes) {
  ssize_t total = 0;
  for (int i = 0; i < count; i++) {
    ssize_t moved = writes ? write(descriptor, parts[i].iov_base, parts[i].iov_len)
                           : read(descriptor, parts[i].iov_base, parts[i].iov_len);
    if ((size_t)moved != parts[i].iov_len) {
      return moved >= 0 ? total + moved : total > 0 ? total : -1;
    }
    total += (ssize_t)parts[i].iov_len;
  }
  return total;
}

static ssize_t move_at(int descriptor, void *buffer, size_t size, off_t offset, int writes) {
  off_t before = lseek(descriptor, 0, SEEK_CUR);
  if (before < 0 || lseek(descriptor, offset, SEEK_SET) < 0) {
    return -1;
  }
  ssize_t moved = writes ? write(descriptor, buffer, size) : read(descriptor, buffer, size);
  lseek(descriptor, before, SEEK_SET);
  return moved;
}

ssize_t readv(int from, const struct iovec *parts, int count) {
  return move_parts(from, parts, count, 0);
}

ssize_t writev(int to, const struct iovec *parts, int count) {
  return move_parts(to, parts, count, 1);
}

ssize_t pread(int from, void *buffer, size_t size, off_t offset) {
  return move_at(from, buffer, size, offset, 0);
}

ssize_t pwrite(int to, const void *buffer, size_t size, off_t offset) {
  return move_at(to, (void *)buffer, size, offset, 1);
}

ssize_t pread64(int from, void *buffer, size_t size, off64_t offset) {
  return move_at(from, buffer, size, offset, 0);
}

ssize_t pwrite64(int to, const void *buffer, size_t size, off64_t offset) {
  return move_at(to, (void *)buffer, size, offset, 1);
}
