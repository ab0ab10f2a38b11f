// The other names under which programs and glibc's headers reach the streams.
#include <stdio.h>

#undef fread_unlocked
#undef fwrite_unlocked

int getc(FILE *file) { return fgetc(file); }
int getchar(void) { return fgetc(stdin); }
int getc_unlocked(FILE *file) { return fgetc(file); }
int fgetc_unlocked(FILE *file) { return fgetc(file); }
int getchar_unlocked(void) { return fgetc(stdin); }
int _IO_getc(FILE *file) { return fgetc(file); }
int __uflow(FILE *file) { return fgetc(file); }

int putc(int c, FILE *file) { return fputc(c, file); }
int putchar(int c) { return fputc(c, stdout); }
int putc_unlocked(int c, FILE *file) { return fputc(c, file); }
int fputc_unlocked(int c, FILE *file) { return fputc(c, file); }
int putchar_unlocked(int c) { return fputc(c, stdout); }
int _IO_putc(int c, FILE *file) { return fputc(c, file); }
int __overflow(FILE *file, int c) { return fputc(c, file); }

char *fgets_unlocked(char *buffer, int size, FILE *file) { return fgets(buffer, size, file); }
int fputs_unlocked(const char *text, FILE *file) { return fputs(text, file); }
int fflush_unlocked(FILE *file) { return fflush(file); }
int feof_unlocked(FILE *file) { return feof(file); }
int ferror_unlocked(FILE *file) { return ferror(file); }
int fileno_unlocked(FILE *file) { return fileno(file); }
void clearerr_unlocked(FILE *file) { clearerr(file); }

size_t fread_unlocked(void *buffer, size_t size, size_t count, FILE *file) {
  return fread(buffer, size, count, file);
}

size_t fwrite_unlocked(const void *buffer, size_t size, size_t count, FILE *file) {
  return fwrite(buffer, size, count, file);
}

ssize_t getline(char **line, size_t *capacity, FILE *file) {
  return getdelim(line, capacity, '\n', file);
}

ssize_t __getdelim(char **line, size_t *capacity, int delimiter, FILE *file) {
  return getdelim(line, capacity, delimiter, file);
}

FILE *fopen64(const char *path, const char *mode) { return fopen(path, mode); }
FILE *freopen64(const char *path, const char *mode, FILE *file) {
  return freopen(path, mode, file);
}
FILE *tmpfile64(void) { return tmpfile(); }
int fseeko(FILE *file, off_t offset, int origin) { return fseek(file, offset, origin); }
int fseeko64(FILE *file, off64_t offset, int origin) { return fseek(file, offset, origin); }
off_t ftello(FILE *file) { return ftell(file); }
off64_t ftello64(FILE *file) { return ftell(file); }
