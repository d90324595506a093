#include "device/cupti.hpp"
#include "device/cupti/library.hpp"
#include "device/runtime.hpp"

#include <cupti_profiler_host.h>
#include <cupti_range_profiler.h>
#include <cupti_target.h>

/// Calls a function that takes one sized struct, and returns the struct with its results.
#define PROFILER_CALL(function, Params, ...)                                      \
  [&] {                                                                           \
    Params params{.structSize = Params##_STRUCT_SIZE __VA_OPT__(, ) __VA_ARGS__}; \
    PHOTOFINISH_CUPTI_CALL(function, &params);                                    \
    return params;                                                                \
  }()

namespace photofinish::device {
namespace {
using byte_image = std::vector<std::uint8_t>;
using metric_names = std::vector<const char*>;

// Far more than any set of metrics needs; it only keeps a fault in CUPTI from looping for ever.
constexpr int most_passes = 1000;

/// Knows a chip's metrics: which counters they need, and how to compute them.
class metric_host {
 public:
  metric_host() {
    PROFILER_CALL(cuptiProfilerInitialize, CUpti_Profiler_Initialize_Params);
    const auto chip = PROFILER_CALL(cuptiDeviceGetChipName, CUpti_Device_GetChipName_Params,
                                    .deviceIndex = static_cast<std::size_t>(current_device()));
    const auto ask_what_is_available = [&] {
      return PROFILER_CALL(
          cuptiProfilerGetCounterAvailability, CUpti_Profiler_GetCounterAvailability_Params,
          .ctx = current_context(), .counterAvailabilityImageSize = m_available.size(),
          .pCounterAvailabilityImage = m_available.empty() ? nullptr : m_available.data());
    };
    m_available.resize(ask_what_is_available().counterAvailabilityImageSize);
    ask_what_is_available();
    m_host =
        PROFILER_CALL(cuptiProfilerHostInitialize, CUpti_Profiler_Host_Initialize_Params,
                      .profilerType = CUPTI_PROFILER_TYPE_RANGE_PROFILER,
                      .pChipName = chip.pChipName, .pCounterAvailabilityImage = m_available.data())
            .pHostObject;
  }
  metric_host(const metric_host&) = delete;
  metric_host& operator=(const metric_host&) = delete;
  ~metric_host() {
    CUpti_Profiler_Host_Deinitialize_Params params{
        .structSize = CUpti_Profiler_Host_Deinitialize_Params_STRUCT_SIZE, .pHostObject = m_host};
    m_release(&params);
  }

  byte_image configuration_for(metric_names& metrics) const {
    PROFILER_CALL(cuptiProfilerHostConfigAddMetrics, CUpti_Profiler_Host_ConfigAddMetrics_Params,
                  .pHostObject = m_host, .ppMetricNames = metrics.data(),
                  .numMetrics = metrics.size());
    byte_image image(PROFILER_CALL(cuptiProfilerHostGetConfigImageSize,
                                   CUpti_Profiler_Host_GetConfigImageSize_Params,
                                   .pHostObject = m_host)
                         .configImageSize);
    PROFILER_CALL(cuptiProfilerHostGetConfigImage, CUpti_Profiler_Host_GetConfigImage_Params,
                  .pHostObject = m_host, .configImageSize = image.size(),
                  .pConfigImage = image.data());
    return image;
  }

  std::vector<double> evaluate(metric_names& metrics, const byte_image& counters) const {
    std::vector<double> values(metrics.size());
    PROFILER_CALL(cuptiProfilerHostEvaluateToGpuValues,
                  CUpti_Profiler_Host_EvaluateToGpuValues_Params, .pHostObject = m_host,
                  .pCounterDataImage = counters.data(), .counterDataImageSize = counters.size(),
                  .rangeIndex = 0, .ppMetricNames = metrics.data(), .numMetrics = metrics.size(),
                  .pMetricValues = values.data());
    return values;
  }

 private:
  decltype(&cuptiProfilerHostDeinitialize) m_release =
      PHOTOFINISH_CUPTI(cuptiProfilerHostDeinitialize);
  byte_image m_available;  // CUPTI keeps a pointer to it
  CUpti_Profiler_Host_Object* m_host = nullptr;
};

/// Reads counters over one range of work, which is replayed for each pass.
class range_profiler {
 public:
  range_profiler()
      : m_profiler(PROFILER_CALL(cuptiRangeProfilerEnable, CUpti_RangeProfiler_Enable_Params,
                                 .ctx = current_context())
                       .pRangeProfilerObject) {}
  range_profiler(const range_profiler&) = delete;
  range_profiler& operator=(const range_profiler&) = delete;
  ~range_profiler() {
    CUpti_RangeProfiler_Disable_Params params{
        .structSize = CUpti_RangeProfiler_Disable_Params_STRUCT_SIZE,
        .pRangeProfilerObject = m_profiler};
    m_release(&params);
  }

  void configure(metric_names& metrics, byte_image configuration) {
    m_configuration = std::move(configuration);
    m_counters.resize(PROFILER_CALL(cuptiRangeProfilerGetCounterDataSize,
                                    CUpti_RangeProfiler_GetCounterDataSize_Params,
                                    .pRangeProfilerObject = m_profiler,
                                    .pMetricNames = metrics.data(), .numMetrics = metrics.size(),
                                    .maxNumOfRanges = 1, .maxNumRangeTreeNodes = 1)
                          .counterDataSize);
    PROFILER_CALL(cuptiRangeProfilerCounterDataImageInitialize,
                  CUpti_RangeProfiler_CounterDataImage_Initialize_Params,
                  .pRangeProfilerObject = m_profiler, .counterDataSize = m_counters.size(),
                  .pCounterData = m_counters.data());
    PROFILER_CALL(cuptiRangeProfilerSetConfig, CUpti_RangeProfiler_SetConfig_Params,
                  .pRangeProfilerObject = m_profiler, .configSize = m_configuration.size(),
                  .pConfig = m_configuration.data(), .counterDataImageSize = m_counters.size(),
                  .pCounterDataImage = m_counters.data(), .range = CUPTI_UserRange,
                  .replayMode = CUPTI_UserReplay, .maxRangesPerPass = 1, .numNestingLevels = 1,
                  .minNestingLevel = 1, .passIndex = 0, .targetNestingLevel = 1);
  }

  void begin_pass() {
    PROFILER_CALL(cuptiRangeProfilerStart, CUpti_RangeProfiler_Start_Params,
                  .pRangeProfilerObject = m_profiler);
    PROFILER_CALL(cuptiRangeProfilerPushRange, CUpti_RangeProfiler_PushRange_Params,
                  .pRangeProfilerObject = m_profiler, .pRangeName = "launch");
  }

  /// True after the last one.
  bool end_pass() {
    PROFILER_CALL(cuptiRangeProfilerPopRange, CUpti_RangeProfiler_PopRange_Params,
                  .pRangeProfilerObject = m_profiler);
    return PROFILER_CALL(cuptiRangeProfilerStop, CUpti_RangeProfiler_Stop_Params,
                         .pRangeProfilerObject = m_profiler)
               .isAllPassSubmitted != 0;
  }

  const byte_image& decode() {
    PROFILER_CALL(cuptiRangeProfilerDecodeData, CUpti_RangeProfiler_DecodeData_Params,
                  .pRangeProfilerObject = m_profiler);
    return m_counters;
  }

 private:
  decltype(&cuptiRangeProfilerDisable) m_release = PHOTOFINISH_CUPTI(cuptiRangeProfilerDisable);
  CUpti_RangeProfiler_Object* m_profiler;
  byte_image m_configuration;
  byte_image m_counters;
};
}  // namespace

counter_values read_counters(const std::vector<std::string>& metrics,
                             const std::function<void(const counted_region&)>& replay) {
  metric_names names;
  for (const auto& metric : metrics) names.push_back(metric.c_str());
  const metric_host host;
  range_profiler profiler;
  profiler.configure(names, host.configuration_for(names));

  counter_values result;
  for (bool complete = false; !complete; ++result.passes) {
    if (result.passes == most_passes) throw std::runtime_error("CUPTI never finished its passes");
    replay(
        {.begin = [&] { profiler.begin_pass(); }, .end = [&] { complete = profiler.end_pass(); }});
  }
  result.values = host.evaluate(names, profiler.decode());
  return result;
}
}  // namespace photofinish::device
