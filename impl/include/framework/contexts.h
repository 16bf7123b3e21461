// What an operator's host functions are called with. The lower-case members are filled in and read by their caller.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <vector>

#include "framework/graph_types.h"
#include "framework/platform.h"

namespace gert {

struct AnchorInstanceInfo {
  std::size_t first = 0;
  std::size_t count = 0;
  std::size_t GetInstanceStart() const { return first; }
  std::size_t GetInstanceNum() const { return count; }
};

// An index counts the tensors that are present. The Optional and Dynamic functions take a place in the definition.
struct ExtendedKernelContext {
  const char* op_name = "";
  std::vector<Tensor> inputs;
  std::vector<Tensor> outputs;
  std::vector<AnchorInstanceInfo> input_places;
  RuntimeAttrs attributes;

  const char* GetNodeName() const { return op_name; }
  const char* GetNodeType() const { return op_name; }
  const RuntimeAttrs* GetAttrs() const { return &attributes; }
  const ExtendedKernelContext* GetComputeNodeInfo() const { return this; }
  std::size_t GetComputeNodeInputNum() const { return inputs.size(); }
  std::size_t GetComputeNodeOutputNum() const { return outputs.size(); }
  std::size_t GetInputsNum() const { return inputs.size(); }
  std::size_t GetOutputsNum() const { return outputs.size(); }
  const AnchorInstanceInfo* GetIrInputInstanceInfo(std::size_t place) const {
    return place < input_places.size() ? &input_places[place] : nullptr;
  }
  const AnchorInstanceInfo* GetInputInstanceInfo(std::size_t place) const { return GetIrInputInstanceInfo(place); }

  const Tensor* GetInputTensor(std::size_t index) const { return index < inputs.size() ? &inputs[index] : nullptr; }
  const Tensor* GetDynamicInputTensor(std::size_t place, std::size_t index) const {
    return place < input_places.size() && index < input_places[place].count ? &inputs[input_places[place].first + index]
                                                                            : nullptr;
  }
  const Tensor* GetOptionalInputTensor(std::size_t place) const { return GetDynamicInputTensor(place, 0); }
  const Tensor* GetRequiredInputTensor(std::size_t place) const { return GetDynamicInputTensor(place, 0); }

  const Tensor* GetInputDesc(std::size_t index) const { return GetInputTensor(index); }
  const Tensor* GetDynamicInputDesc(std::size_t place, std::size_t index) const {
    return GetDynamicInputTensor(place, index);
  }
  const Tensor* GetOptionalInputDesc(std::size_t place) const { return GetDynamicInputTensor(place, 0); }
  const Tensor* GetRequiredInputDesc(std::size_t place) const { return GetDynamicInputTensor(place, 0); }
  const Tensor* GetOutputDesc(std::size_t index) const { return index < outputs.size() ? &outputs[index] : nullptr; }
};

struct InferShapeContext : ExtendedKernelContext {
  const Shape* GetInputShape(std::size_t index) const { return shape_of(GetInputTensor(index)); }
  const Shape* GetDynamicInputShape(std::size_t place, std::size_t index) const {
    return shape_of(GetDynamicInputTensor(place, index));
  }
  const Shape* GetOptionalInputShape(std::size_t place) const { return GetDynamicInputShape(place, 0); }
  const Shape* GetRequiredInputShape(std::size_t place) const { return GetDynamicInputShape(place, 0); }
  Shape* GetOutputShape(std::size_t index) { return index < outputs.size() ? &outputs[index].shape : nullptr; }

 private:
  static const Shape* shape_of(const Tensor* tensor) { return tensor != nullptr ? &tensor->shape : nullptr; }
};

// Types come from the definition, so this is only compiled against.
struct InferDataTypeContext : ExtendedKernelContext {
  ge::DataType GetInputDataType(std::size_t index) const { return inputs.at(index).type; }
  ge::DataType GetDynamicInputDataType(std::size_t place, std::size_t index) const {
    return GetInputDataType(input_places.at(place).first + index);
  }
  ge::DataType GetOptionalInputDataType(std::size_t place) const { return GetDynamicInputDataType(place, 0); }
  ge::DataType GetOutputDataType(std::size_t index) const { return outputs.at(index).type; }
  ge::graphStatus SetOutputDataType(std::size_t index, ge::DataType type) {
    outputs.at(index).type = type;
    return ge::GRAPH_SUCCESS;
  }
};

struct TilingParseContext : ExtendedKernelContext {
  void* compile_info = nullptr;

  fe::PlatFormInfos* GetPlatformInfo() const { return &ulpgate::tiling_platform(); }
  template <class T>
  T* GetCompiledInfo() const {
    return static_cast<T*>(compile_info);
  }
};

struct TilingData {
  static constexpr std::size_t capacity = 1 << 16;
  std::vector<std::uint8_t> bytes = std::vector<std::uint8_t>(capacity);
  std::size_t size = 0;

  void* GetData() { return bytes.data(); }
  std::size_t GetCapacity() const { return capacity; }
  std::size_t GetDataSize() const { return size; }
  void SetDataSize(std::size_t used) { size = used; }
  template <class T>
  ge::graphStatus Append(const T& value) {
    if (size + sizeof value > capacity) return ge::GRAPH_FAILED;
    std::memcpy(&bytes[size], &value, sizeof value);
    size += sizeof value;
    return ge::GRAPH_SUCCESS;
  }
};

struct TilingContext : TilingParseContext {
  TilingData tiling;
  std::uint64_t key = 0;
  std::uint32_t blocks = 0;
  std::size_t workspaces[16] = {};

  const StorageShape* GetInputShape(std::size_t index) const { return GetInputTensor(index); }
  const StorageShape* GetDynamicInputShape(std::size_t place, std::size_t index) const {
    return GetDynamicInputTensor(place, index);
  }
  const StorageShape* GetOptionalInputShape(std::size_t place) const { return GetDynamicInputTensor(place, 0); }
  const StorageShape* GetRequiredInputShape(std::size_t place) const { return GetDynamicInputTensor(place, 0); }
  const StorageShape* GetOutputShape(std::size_t index) const { return GetOutputDesc(index); }

  const void* GetCompileInfo() const { return compile_info; }
  template <class T>
  const T* GetCompileInfo() const {
    return static_cast<const T*>(compile_info);
  }
  TilingData* GetRawTilingData() { return &tiling; }
  template <class T>
  T* GetTilingData() {
    tiling.size = sizeof(T);
    return sizeof(T) <= TilingData::capacity ? static_cast<T*>(tiling.GetData()) : nullptr;
  }
  std::size_t* GetWorkspaceSizes(std::size_t count) {
    return count <= sizeof workspaces / sizeof *workspaces ? workspaces : nullptr;
  }

  std::uint64_t GetTilingKey() const { return key; }
  ge::graphStatus SetTilingKey(std::uint64_t chosen) {
    key = chosen;
    return ge::GRAPH_SUCCESS;
  }
  std::uint32_t GetBlockDim() const { return blocks; }
  ge::graphStatus SetBlockDim(std::uint32_t count) {
    blocks = count;
    return ge::GRAPH_SUCCESS;
  }
  std::int32_t GetDeterministic() const { return 0; }
  ge::graphStatus SetScheduleMode(std::uint32_t /*mode*/) { return ge::GRAPH_SUCCESS; }
  ge::graphStatus SetNeedAtomic(bool /*needed*/) { return ge::GRAPH_SUCCESS; }
};

}  // namespace gert
