// BEGIN_TILING_DATA_DEF, the older way to declare tiling data. A kernel never sees that declaration, so each class can
// write the plain struct that the kernel gets in its place.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <type_traits>
#include <vector>

namespace optiling {

class TilingDef {
 public:
  std::size_t GetDataSize() const { return aligned(size_, 8); }

  void SaveToBuffer(void* buffer, std::size_t capacity) const {
    for (const field& each : fields_) {
      const char* member = reinterpret_cast<const char*>(this) + each.member_offset;
      char* place = static_cast<char*>(buffer) + each.offset;
      if (each.offset + each.bytes > capacity) return;
      each.is_struct ? reinterpret_cast<const TilingDef*>(member)->SaveToBuffer(place, each.bytes)
                     : void(std::memcpy(place, member, each.bytes));
    }
  }

  // Each struct is guarded, since several may hold the same one.
  std::string kernel_declaration() const {
    return nested_ + "#ifndef ULPGATE_HAS_" + name_ + "\n#define ULPGATE_HAS_" + name_ + "\nstruct alignas(8) " +
           name_ + " {\n" + members_ + "};\n#endif\n";
  }

 protected:
  explicit TilingDef(const char* name) : name_(name) {}

  template <class Member>
  bool add_field(const char* name, const Member& member) {
    using T = std::remove_extent_t<Member>;
    const std::ptrdiff_t place = reinterpret_cast<const char*>(&member) - reinterpret_cast<const char*>(this);
    if constexpr (std::is_base_of_v<TilingDef, T>) {
      fields_.push_back({place, aligned(size_, 8), member.GetDataSize(), true});
      nested_ += member.kernel_declaration();
      members_ += "  " + member.name_;
    } else {
      fields_.push_back({place, aligned(size_, sizeof(T)), sizeof member, false});
      members_ += std::is_same_v<T, bool>    ? "  bool"
                  : std::is_same_v<T, float> ? "  float"
                  : std::is_same_v<T, double>
                      ? "  double"
                      : (std::is_unsigned_v<T> ? "  uint" : "  int") + std::to_string(8 * sizeof(T)) + "_t";
    }
    members_ += std::string(" ") + name +
                (std::is_array_v<Member> ? "[" + std::to_string(std::extent_v<Member>) + "];\n" : ";\n");
    size_ = fields_.back().offset + fields_.back().bytes;
    return true;
  }

 private:
  struct field {
    std::ptrdiff_t member_offset;
    std::size_t offset;
    std::size_t bytes;
    bool is_struct;
  };
  static std::size_t aligned(std::size_t size, std::size_t unit) { return (size + unit - 1) / unit * unit; }

  std::string name_;
  std::string members_;
  std::string nested_;
  std::vector<field> fields_;
  std::size_t size_ = 0;
};

}  // namespace optiling

namespace ulpgate {
// `op` is the operator's name, with _KEY after it for the data of one tiling key.
bool register_tiling_class(const char* op, const char* name, const std::string& kernel_declaration);
}  // namespace ulpgate

#define BEGIN_TILING_DATA_DEF(Class)           \
  class Class : public ::optiling::TilingDef { \
   public:                                     \
    Class() : TilingDef(#Class) {}
#define TILING_DATA_FIELD_DEF(Type, name)               \
  void set_##name(Type value) { name##_value = value; } \
  Type get_##name() const { return name##_value; }      \
  Type name##_value{};                                  \
  bool name##_added = add_field(#name, name##_value);
#define TILING_DATA_FIELD_DEF_ARR(Type, count, name)                                               \
  void set_##name(const Type* values) { std::memmove(name##_value, values, sizeof name##_value); } \
  Type* get_##name() { return name##_value; }                                                      \
  Type name##_value[count]{};                                                                      \
  bool name##_added = add_field(#name, name##_value);
#define TILING_DATA_FIELD_DEF_STRUCT(Type, name) \
  Type name;                                     \
  bool name##_added = add_field(#name, name);
#define END_TILING_DATA_DEF \
  }                         \
  ;
#define REGISTER_TILING_DATA_CLASS(Op, Class)                       \
  [[maybe_unused]] static const bool ulpgate_tiling_class_of_##Op = \
      ::ulpgate::register_tiling_class(#Op, #Class, Class().kernel_declaration());
