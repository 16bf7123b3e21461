// The macros with which host code logs and checks. An error is kept, to say why the function failed.
#pragma once

#include <string>
#include <type_traits>

namespace ulpgate {

void log_host_error(const char* format, ...);

template <class... Arguments>
void log_host_error_at(const Arguments&... arguments) {
  const auto plain = [](const auto& value) {
    if constexpr (std::is_same_v<decltype(value), const std::string&>) {
      return value.c_str();
    } else {
      return value;
    }
  };
  log_host_error(plain(arguments)...);
}

}  // namespace ulpgate

#define likely(condition) (condition)
#define unlikely(condition) (condition)

#define OP_LOGD(...) static_cast<void>(0)
#define OP_LOGI OP_LOGD
#define OP_LOGW OP_LOGD
#define OP_LOGE(where, ...) ::ulpgate::log_host_error_at(__VA_ARGS__)
#define OP_LOGE_WITHOUT_REPORT OP_LOGE
#define OP_CHECK_IF(condition, log, action) \
  do {                                      \
    if (condition) {                        \
      log;                                  \
      action;                               \
    }                                       \
  } while (false)
#define OP_TILING_CHECK OP_CHECK_IF
#define OP_CHECK_NULL_WITH_CONTEXT(context, pointer) \
  OP_CHECK_IF((pointer) == nullptr, OP_LOGE(context, "%s is null", #pointer), return ge::GRAPH_FAILED)
#define OP_LOGE_IF(condition, status, where, ...) OP_CHECK_IF(condition, OP_LOGE(where, __VA_ARGS__), return status)
#define VECTOR_INNER_ERR_REPORT_TILIING OP_LOGE

// The same, as the older repositories spell them.
#define AlogCheckDebugLevel(...) 0
#define OPS_LOG_D OP_LOGD
#define OPS_LOG_I OP_LOGD
#define OPS_LOG_W OP_LOGD
#define OPS_LOG_E OP_LOGE
#define OPS_REPORT_VECTOR_INNER_ERR OP_LOGE
#define OPS_CHECK OP_CHECK_IF
#define OPS_ERR_IF OP_CHECK_IF
#define OPS_CHECK_NULL_WITH_CONTEXT OP_CHECK_NULL_WITH_CONTEXT
#define OPS_LOG_E_IF_NULL(where, pointer, action) \
  OP_CHECK_IF((pointer) == nullptr, OP_LOGE(where, "%s is null", #pointer), action)

// These take a parameter's name and then its value, the right value or a reason.
#define ULPGATE_LOG_INVALID(where, ...) OP_LOGE(where, "invalid: %s", #__VA_ARGS__)
#define OP_LOGE_WITH_INVALID_INPUT_DTYPE ULPGATE_LOG_INVALID
#define OP_LOGE_FOR_INVALID_VALUE ULPGATE_LOG_INVALID
#define OP_LOGE_FOR_INVALID_VALUE_WITH_REASON ULPGATE_LOG_INVALID
#define OP_LOGE_FOR_INVALID_VALUES_WITH_REASON ULPGATE_LOG_INVALID
#define OP_LOGE_FOR_INVALID_DTYPE ULPGATE_LOG_INVALID
#define OP_LOGE_FOR_INVALID_DTYPE_WITH_REASON ULPGATE_LOG_INVALID
#define OP_LOGE_FOR_INVALID_DTYPES_WITH_REASON ULPGATE_LOG_INVALID
#define OP_LOGE_FOR_INVALID_SHAPE ULPGATE_LOG_INVALID
#define OP_LOGE_FOR_INVALID_SHAPE_WITH_REASON ULPGATE_LOG_INVALID
#define OP_LOGE_FOR_INVALID_SHAPES_WITH_REASON ULPGATE_LOG_INVALID
#define OP_LOGE_FOR_INVALID_SHAPEDIM ULPGATE_LOG_INVALID
#define OP_LOGE_FOR_INVALID_SHAPEDIM_WITH_REASON ULPGATE_LOG_INVALID
#define OP_LOGE_FOR_INVALID_SHAPEDIMS_WITH_REASON ULPGATE_LOG_INVALID
#define OP_LOGE_FOR_INVALID_SHAPESIZE ULPGATE_LOG_INVALID
#define OP_LOGE_FOR_INVALID_SHAPESIZE_WITH_REASON ULPGATE_LOG_INVALID
#define OP_LOGE_FOR_INVALID_SHAPESIZES_WITH_REASON ULPGATE_LOG_INVALID
#define OP_LOGE_FOR_INVALID_LISTSIZE ULPGATE_LOG_INVALID
#define OP_LOGE_FOR_INVALID_FORMAT ULPGATE_LOG_INVALID
#define OP_LOGE_FOR_INVALID_FORMAT_WITH_REASON ULPGATE_LOG_INVALID
#define OP_LOGE_FOR_INVALID_FORMATS_WITH_REASON ULPGATE_LOG_INVALID
