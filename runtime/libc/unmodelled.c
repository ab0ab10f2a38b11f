// Well-known functions that have no model. A program that mentions one still
// links, and a path that calls one ends as unmodelled, with its name.
#include "include/hunt.h"

// The label keeps each definition clear of the compiler's idea of its type.
#define STOP(name)                                                                                 \
  void stop_##name(void) __asm__(#name);                                                           \
  void stop_##name(void) { hunt_fail("unmodelled", #name); }

// clang-format off

// Processes and signals.
STOP(fork) STOP(vfork) STOP(execl) STOP(execle) STOP(execlp) STOP(execv) STOP(execve) STOP(execvp)
STOP(system) STOP(popen) STOP(pclose) STOP(posix_spawn) STOP(posix_spawnp) STOP(wait) STOP(waitpid)
STOP(wait4) STOP(kill) STOP(pause) STOP(pipe) STOP(pipe2) STOP(sigprocmask) STOP(sigaltstack)
STOP(setitimer) STOP(getrlimit) STOP(setrlimit) STOP(getrusage) STOP(getppid) STOP(getuid)
STOP(geteuid) STOP(getgid) STOP(getegid) STOP(getpwnam) STOP(getpwuid) STOP(uname) STOP(gethostname)
STOP(syscall) STOP(prctl) STOP(quick_exit)

// Threads.
STOP(pthread_create) STOP(pthread_join) STOP(pthread_detach) STOP(pthread_exit) STOP(pthread_cancel)
STOP(pthread_kill) STOP(pthread_cond_timedwait) STOP(pthread_attr_init)
STOP(pthread_attr_destroy) STOP(pthread_attr_setstacksize) STOP(pthread_attr_setdetachstate)
STOP(getcontext) STOP(setcontext) STOP(makecontext) STOP(swapcontext)

// The network.
STOP(socket) STOP(socketpair) STOP(bind) STOP(listen) STOP(accept) STOP(accept4) STOP(connect)
STOP(shutdown) STOP(send) STOP(sendto) STOP(sendmsg) STOP(recv) STOP(recvfrom) STOP(recvmsg)
STOP(getsockopt) STOP(setsockopt) STOP(getsockname) STOP(getpeername) STOP(getaddrinfo)
STOP(freeaddrinfo) STOP(gai_strerror) STOP(getnameinfo) STOP(gethostbyname) STOP(inet_addr)
STOP(inet_aton) STOP(inet_ntoa) STOP(inet_ntop) STOP(select) STOP(poll)
STOP(epoll_create1) STOP(epoll_ctl) STOP(epoll_wait)

// Directories, links and devices.
STOP(opendir) STOP(readdir) STOP(readdir64) STOP(closedir) STOP(mkdir) STOP(rmdir) STOP(chdir)
STOP(getcwd) STOP(realpath) STOP(readlink) STOP(symlink) STOP(link) STOP(chmod) STOP(fchmod)
STOP(chown) STOP(fchown) STOP(umask) STOP(utime) STOP(utimes) STOP(truncate)
STOP(mkdtemp) STOP(tmpnam) STOP(glob) STOP(globfree)
STOP(ioctl) STOP(tcgetattr) STOP(tcsetattr) STOP(flock) STOP(mremap)

// What std::filesystem needs beside those.
STOP(fchmodat) STOP(fdopendir) STOP(sendfile) STOP(statvfs) STOP(unlinkat) STOP(utimensat)

// Libraries within libc.
STOP(dlopen) STOP(dlsym) STOP(dlclose) STOP(dlerror)
STOP(iconv_open) STOP(iconv) STOP(iconv_close) STOP(openlog) STOP(syslog)
STOP(closelog) STOP(backtrace) STOP(backtrace_symbols) STOP(strptime) STOP(strsignal)
STOP(open_memstream) STOP(getopt_long_only)

// The floating-point environment.
STOP(fesetround) STOP(feclearexcept) STOP(fetestexcept) STOP(feraiseexcept) STOP(fegetexceptflag)
STOP(fesetexceptflag) STOP(fegetenv) STOP(fesetenv) STOP(feholdexcept) STOP(feupdateenv)

// Complex arithmetic. A product comes here only if it is undefined.
STOP(__mulsc3) STOP(__muldc3) STOP(__mulxc3) STOP(__divxc3)
