// Locks and thread-local keys for a program with one thread.
#include <errno.h>
#include <pthread.h>
#include <sched.h>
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

int pthread_mutex_trylock(pthread_mutex_t *mutex) {
  if (mutex->__data.__count > 0 && mutex->__data.__kind != PTHREAD_MUTEX_RECURSIVE) {
    return EBUSY;
  }
  mutex->__data.__count++;
  return 0;
}

int pthread_mutex_lock(pthread_mutex_t *mutex) {
  if (pthread_mutex_trylock(mutex) == 0) {
    return 0;
  }
  if (mutex->__data.__kind != PTHREAD_MUTEX_ERRORCHECK) {
    hunt_fail("hang", "deadlock: the thread locks a mutex that it holds");
  }
  return EDEADLK;
}

int pthread_mutex_unlock(pthread_mutex_t *mutex) {
  if (mutex->__data.__count == 0) {
    return mutex->__data.__kind == PTHREAD_MUTEX_NORMAL ? 0 : EPERM;
  }
  mutex->__data.__count--;
  return 0;
}

int pthread_mutex_destroy(pthread_mutex_t *mutex) { return mutex->__data.__count > 0 ? EBUSY : 0; }

int pthread_rwlock_init(pthread_rwlock_t *lock, const pthread_rwlockattr_t *attribute) { return 0; }
int pthread_rwlock_rdlock(pthread_rwlock_t *lock) { return 0; }
int pthread_rwlock_wrlock(pthread_rwlock_t *lock) { return 0; }
int pthread_rwlock_unlock(pthread_rwlock_t *lock) { return 0; }
int pthread_rwlock_destroy(pthread_rwlock_t *lock) { return 0; }

int pthread_cond_init(pthread_cond_t *condition, const pthread_condattr_t *attribute) { return 0; }
int pthread_cond_signal(pthread_cond_t *condition) { return 0; }
int pthread_cond_broadcast(pthread_cond_t *condition) { return 0; }
int pthread_cond_destroy(pthread_cond_t *condition) { return 0; }

int pthread_once(pthread_once_t *done, void (*initialise)(void)) {
  if (*done == PTHREAD_ONCE_INIT) {
    *done = !PTHREAD_ONCE_INIT;
    initialise();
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
