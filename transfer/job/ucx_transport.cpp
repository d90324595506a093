#include "support/error.hpp"
#include "support/format.hpp"
#include "transfer/job/transport.hpp"

#include <ucp/api/ucp.h>

namespace photofinish::transfer {
namespace {
void check_ucx(ucs_status_t status, const char* doing) {
  if (status == UCS_OK) return;
  throw cannot_finish(formatted("UCX could not {}: {}", doing, ucs_status_string(status)));
}

class ucx_channel final : public channel {
 public:
  explicit ucx_channel(job& ranks) : m_ranks(&ranks) {
    std::string address;
    ranks.agree_on([&] { address = open_worker(); });
    address = ranks.gather(address)[ranks.next()];
    ranks.agree_on([&] {
      const ucp_ep_params_t peer{.field_mask = UCP_EP_PARAM_FIELD_REMOTE_ADDRESS,
                                 .address = reinterpret_cast<ucp_address_t*>(address.data())};
      check_ucx(ucp_ep_create(m_worker.get(), &peer, &m_next), "reach the next rank");
    });
    ranks.while_waiting([this] { ucp_worker_progress(m_worker.get()); });
  }
  ucx_channel(const ucx_channel&) = delete;
  ucx_channel& operator=(const ucx_channel&) = delete;
  ~ucx_channel() override { m_ranks->while_waiting(nullptr); }

  bool takes_gpu_memory() const {
    ucp_context_attr_t found{.field_mask = UCP_ATTR_FIELD_MEMORY_TYPES};
    check_ucx(ucp_context_query(m_context.get(), &found), "list its kinds of memory");
    return (found.memory_types & UCS_BIT(UCS_MEMORY_TYPE_CUDA)) != 0;
  }

  void start_send(const void* data, std::size_t bytes) override {
    const ucp_request_param_t plain{};
    m_sends.push_back(started(ucp_tag_send_nbx(m_next, data, bytes, tag, &plain), "send"));
  }

  void start_receive(void* data, std::size_t capacity) override {
    // Only a request tells the size of what arrived.
    const ucp_request_param_t with_request{.op_attr_mask = UCP_OP_ATTR_FLAG_NO_IMM_CMPL};
    m_receives.push_back(
        started(ucp_tag_recv_nbx(m_worker.get(), data, capacity, tag, ~ucp_tag_t{0}, &with_request),
                "receive"));
  }

  bool finish_send() override {
    ucp_worker_progress(m_worker.get());
    void* const request = m_sends.front();
    return retire(m_sends, request == nullptr ? UCS_OK : ucp_request_check_status(request), "send");
  }

  std::optional<std::size_t> finish_receive() override {
    ucp_worker_progress(m_worker.get());
    ucp_tag_recv_info_t message{};
    const auto status = ucp_tag_recv_request_test(m_receives.front(), &message);
    return retire(m_receives, status, "receive") ? std::optional(message.length) : std::nullopt;
  }

 private:
  static constexpr ucp_tag_t tag = 1;

  /// Gives its address.
  std::string open_worker() {
    const ucp_params_t features{.field_mask = UCP_PARAM_FIELD_FEATURES,
                                .features = UCP_FEATURE_TAG};
    ucp_context_h context = nullptr;
    check_ucx(ucp_init(&features, nullptr, &context), "start (see UCX_TLS and UCX_NET_DEVICES)");
    m_context.reset(context);

    const ucp_worker_params_t one_thread{};
    ucp_worker_h worker = nullptr;
    check_ucx(ucp_worker_create(context, &one_thread, &worker), "create a worker");
    m_worker.reset(worker);

    ucp_worker_attr_t found{.field_mask = UCP_WORKER_ATTR_FIELD_ADDRESS};
    check_ucx(ucp_worker_query(worker, &found), "give its address");
    std::string address(reinterpret_cast<const char*>(found.address), found.address_length);
    ucp_worker_release_address(worker, found.address);
    return address;
  }

  /// Null if it is complete already.
  static void* started(ucs_status_ptr_t request, const char* doing) {
    if (UCS_PTR_IS_ERR(request)) check_ucx(UCS_PTR_STATUS(request), doing);
    return request;
  }

  static bool retire(std::deque<void*>& requests, ucs_status_t status, const char* doing) {
    if (status == UCS_INPROGRESS) return false;
    if (requests.front() != nullptr) ucp_request_free(requests.front());
    requests.pop_front();
    check_ucx(status, doing);
    return true;
  }

  job* m_ranks;
  std::unique_ptr<ucp_context, decltype(&ucp_cleanup)> m_context{nullptr, ucp_cleanup};
  std::unique_ptr<ucp_worker, decltype(&ucp_worker_destroy)> m_worker{nullptr, ucp_worker_destroy};
  ucp_ep_h m_next = nullptr;  // it goes with the worker
  std::deque<void*> m_sends;
  std::deque<void*> m_receives;
};
}  // namespace

transport connect_over_ucx(job& ranks) {
  auto link = std::make_unique<ucx_channel>(ranks);
  const bool takes_gpu_memory = link->takes_gpu_memory();
  return {.link = std::move(link),
          .library = formatted("UCX {}", ucp_get_version_string()),
          .takes_gpu_memory = takes_gpu_memory};
}
}  // namespace photofinish::transfer
