// The steward thread, and the priority of background threads.
#include "core/jobs/background.h"

#include <atomic>
#include <memory>
#include <thread>

#ifdef _WIN32
#include <windows.h>
#else
#include <pthread.h>
#include <sched.h>
#include <sys/resource.h>
#endif

namespace glia {
namespace {

// No destructor, since the steward outlives main().
std::atomic<Chore*> inbox = nullptr;
std::atomic<int> arrivals = 0;

// A new thread inherits Pd's real-time priority. Workers then inherit this one.
void lowerPriority() {
#if defined(_WIN32)
  SetThreadPriority(GetCurrentThread(), THREAD_PRIORITY_BELOW_NORMAL);
#elif defined(__APPLE__)
  pthread_set_qos_class_self_np(QOS_CLASS_UTILITY, 0);
#else
  // A batch thread never takes the core from the thread that woke it. On Linux, niceness belongs
  // to the calling thread alone.
  const sched_param none{};
  pthread_setschedparam(pthread_self(), SCHED_BATCH, &none);
  setpriority(PRIO_PROCESS, 0, 5);
#endif
}

void serve() {
  lowerPriority();
  for (;;) {
    const int seen = arrivals;
    for (Chore* chore = inbox.exchange(nullptr); chore != nullptr;) {
      const std::unique_ptr<Chore> current(std::exchange(chore, chore->next));
      current->run();
    }
    arrivals.wait(seen);
  }
}

}  // namespace

void startSteward() {
  [[maybe_unused]] static const bool started = (std::thread(serve).detach(), true);
}

void handToSteward(Chore* chore) {
  startSteward();
  chore->next = inbox.load();
  while (!inbox.compare_exchange_weak(chore->next, chore)) {
  }
  ++arrivals;
  arrivals.notify_one();
}

}  // namespace glia
