// Locks and thread-local keys for a program with one thread.
#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <string.h>

#include "model.h"

#pragma clang diagnostic ignored "-Wunused-parameter"

// An attribute's first word holds the mutex type here.
int pthread_mutexattr_init(pthread_mutexattr_t *attribute) { return attribute->__align = 0; }
int pthread_mutexattr_destroy(pthread_mutexattr_t *attribute) { return 0; }

int pthread_mutexattr_settype(pthread_mutexattr_t *attribute, int type) {
  attribute->__align = type;
  return 0;
}

int pthread_mutex_init(pthread_mutex_t *mutex, const pthread_mutexattr_t *attribute) {
  memset(mutex, 0, sizeof *mutex);
  mutex->__data.__kind = attribute != NULL ? attribute->__align : PTHREAD_MUTEX_NORMAL;
  return 0;
}

// glibc marks a destroyed mutex with this kind.
enum { DESTROYED = -1 };

int pthread_mutex_trylock(pthread_mutex_t *mutex) {
  if (mutex->__data.__kind == DESTROYED) {
    return EINVAL;
  }
  if (mutex->__data.__count > 0 && mutex->__data.__kind != PTHREAD_MUTEX_RECURSIVE) {
    return EBUSY;
  }
  mutex->__data.__count++;
  return 0;
}

int pthread_mutex_lock(pthread_mutex_t *mutex) {
  int error = pthread_mutex_trylock(mutex);
  if (error != EBUSY) {
    return error;
  }
  if (mutex->__data.__kind != PTHREAD_MUTEX_ERRORCHECK) {
    hunt_fail("hang", "deadlock: the thread locks a mutex that it holds");
  }
  return EDEADLK;
}

int pthread_mutex_unlock(pthread_mutex_t *mutex) {
  if (mutex->__data.__kind == DESTROYED) {
    return EINVAL;
  }
  if (mutex->__data.__count == 0) {
    return mutex->__data.__kind == PTHREAD_MUTEX_NORMAL ? 0 : EPERM;
  }
  mutex->__data.__count--;
  return 0;
}

int pthread_mutex_destroy(pthread_mutex_t *mutex) {
  if (mutex->__data.__count > 0) {
    return EBUSY;
  }
  mutex->__data.__kind = DESTROYED;
  return 0;
}

int pthread_rwlock_init(pthread_rwlock_t *lock, const pthread_rwlockattr_t *attribute) {
  memset(lock, 0, sizeof *lock);
  return 0;
}

int pthread_rwlock_tryrdlock(pthread_rwlock_t *lock) {
  if (lock->__data.__writers > 0) {
    return EBUSY;
  }
  lock->__data.__readers++;
  return 0;
}

int pthread_rwlock_trywrlock(pthread_rwlock_t *lock) {
  if (lock->__data.__writers > 0 || lock->__data.__readers > 0) {
    return EBUSY;
  }
  lock->__data.__writers = 1;
  return 0;
}

int pthread_rwlock_rdlock(pthread_rwlock_t *lock) {
  return pthread_rwlock_tryrdlock(lock) == 0 ? 0 : EDEADLK;
}

int pthread_rwlock_wrlock(pthread_rwlock_t *lock) {
  if (lock->__data.__readers > 0) {
    hunt_fail("hang", "deadlock: the thread asks to write under its own read lock");
  }
  return pthread_rwlock_trywrlock(lock) == 0 ? 0 : EDEADLK;
}

int pthread_rwlock_unlock(pthread_rwlock_t *lock) {
  if (lock->__data.__writers > 0) {
    lock->__data.__writers = 0;
  } else if (lock->__data.__readers > 0) {
    lock->__data.__readers--;
  } else {
    hunt_unmodelled("pthread_rwlock_unlock of a lock that is not held");
  }
  return 0;
}

int pthread_rwlock_destroy(pthread_rwlock_t *lock) { return 0; }

int pthread_spin_unlock(pthread_spinlock_t *lock) { return *lock = 1, 0; }
int pthread_spin_init(pthread_spinlock_t *lock, int is_shared) { return pthread_spin_unlock(lock); }
int pthread_spin_destroy(pthread_spinlock_t *lock) { return 0; }
int pthread_spin_trylock(pthread_spinlock_t *lock) { return *lock == 1 ? *lock = 0 : EBUSY; }

int pthread_spin_lock(pthread_spinlock_t *lock) {
  if (pthread_spin_trylock(lock) != 0) {
    hunt_fail("hang", "deadlock: the thread spins on a lock that is held");
  }
  return 0;
}

// A semaphore's first word holds its value here.
int sem_init(sem_t *semaphore, int is_shared, unsigned value) { return semaphore->__align = value, 0; }
int sem_destroy(sem_t *semaphore) { return 0; }
int sem_post(sem_t *semaphore) { return semaphore->__align++, 0; }
int sem_getvalue(sem_t *semaphore, int *value) { return *value = (int)semaphore->__align, 0; }

int sem_trywait(sem_t *semaphore) {
  return semaphore->__align > 0 ? (semaphore->__align--, 0) : hunt_error(EAGAIN);
}

int sem_wait(sem_t *semaphore) {
  if (sem_trywait(semaphore) != 0) {
    hunt_fail("hang", "deadlock: the only thread waits for a semaphore");
  }
  return 0;
}

int pthread_cond_init(pthread_cond_t *condition, const pthread_condattr_t *attribute) { return 0; }
int pthread_cond_signal(pthread_cond_t *condition) { return 0; }
int pthread_cond_broadcast(pthread_cond_t *condition) { return 0; }
int pthread_cond_destroy(pthread_cond_t *condition) { return 0; }

int pthread_cond_wait(pthread_cond_t *condition, pthread_mutex_t *mutex) {
  hunt_fail("hang", "deadlock: the only thread waits for a condition");
}

int pthread_once(pthread_once_t *done, void (*initialise)(void)) {
  enum { RUNNING = PTHREAD_ONCE_INIT + 1, DONE };
  if (*done == RUNNING) {
    hunt_fail("hang", "deadlock: pthread_once is called from its own function");
  }
  if (*done == PTHREAD_ONCE_INIT) {
    *done = RUNNING;
    initialise();
    *done = DONE;
  }
  return 0;
}

pthread_t pthread_self(void) { return 1; }
int pthread_equal(pthread_t a, pthread_t b) { return a == b; }
int sched_yield(void) { return 0; }

enum { KEYS = 64 };

static const void *key_values[KEYS];

int pthread_key_create(pthread_key_t *key, void (*destructor)(void *)) {
  static pthread_key_t made;
  if (made == KEYS) {
    hunt_unmodelled("more than 64 thread-local keys");
  }
  *key = made++;
  return 0;
}

int pthread_setspecific(pthread_key_t key, const void *value) {
  if (key >= KEYS) {
    return EINVAL;
  }
  key_values[key] = value;
  return 0;
}

void *pthread_getspecific(pthread_key_t key) { return key < KEYS ? (void *)key_values[key] : NULL; }
int pthread_key_delete(pthread_key_t key) { return pthread_setspecific(key, NULL); }
