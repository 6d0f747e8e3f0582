"""PyTorch and ONNX Runtime on the work of benchmarks/micro: float, one thread, microseconds."""

import importlib.util
import time

LAYERED = [(7494, 16, 32, 10), (16000, 16, 128, 26), (3823, 64, 256, 10)]


def fastest(work, seconds=0.3):
    """As for kbcc, the run that was least disturbed."""
    work()
    times = []
    while len(times) < 3 or sum(times) < seconds:
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times) * 1e6


def pytorch(rows, inputs, hidden, outputs):
    """Batches are cut beforehand, and the faster of the plain and the fused optimizer counts."""
    import torch
    from torch import nn

    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    x, y = torch.rand(rows, inputs) * 2 - 1, torch.rand(rows, outputs).round() - 0.5

    def epoch_time(size, fused):
        net = nn.Sequential(nn.Linear(inputs, hidden), nn.Tanh(), nn.Linear(hidden, outputs), nn.Tanh())
        optimizer = torch.optim.SGD(net.parameters(), lr=0.001, momentum=0.8, fused=fused)
        batches = list(zip(x.split(size), y.split(size)))

        def epoch():
            for part, targets in batches:
                optimizer.zero_grad()
                nn.functional.mse_loss(net(part), targets).backward()
                optimizer.step()
        return fastest(epoch)

    return {work: min(epoch_time(size, fused) for fused in (False, True))
            for work, size in (("full_batch_epoch", rows), ("batch_64_epoch", 64))}


def onnx_runtime(rows, inputs, hidden, outputs):
    """The time of one row, with the rows given all at once or in the pieces that suit it best."""
    import numpy as np
    import onnxruntime
    from onnx import TensorProto, helper, numpy_helper

    random = np.random.default_rng(1)
    sizes = {"w1": (inputs, hidden), "b1": hidden, "w2": (hidden, outputs), "b2": outputs}
    graph = helper.make_graph(
        [helper.make_node("Gemm", ["x", "w1", "b1"], ["n1"]), helper.make_node("Tanh", ["n1"], ["h"]),
         helper.make_node("Gemm", ["h", "w2", "b2"], ["n2"]), helper.make_node("Tanh", ["n2"], ["y"])],
        "layered",
        [helper.make_tensor_value_info("x", TensorProto.FLOAT, [None, inputs])],
        [helper.make_tensor_value_info("y", TensorProto.FLOAT, [None, outputs])],
        [numpy_helper.from_array(random.uniform(-0.3, 0.3, size).astype("f"), name)
         for name, size in sizes.items()])
    model = helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 17)])
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    session = onnxruntime.InferenceSession(model.SerializeToString(), options, ["CPUExecutionProvider"])
    x = random.uniform(-1, 1, (rows, inputs)).astype("f")
    cuts = [[{"x": x[first:first + size]} for first in range(0, rows, size)] for size in (rows, 2048, 512)]
    return {"predict_batch": min(fastest(lambda: [session.run(None, piece) for piece in cut], 0.1)
                                 for cut in cuts) / rows}


def installed(*modules):
    return all(importlib.util.find_spec(module) for module in modules)


def measure():
    """{"work/shape/who": time}, as kbcc-benchmark names them, for the peers that are installed."""
    times = {}
    for who, run, modules in (("pytorch", pytorch, ["torch"]),
                              ("onnx_runtime", onnx_runtime, ["onnx", "onnxruntime"])):
        for shape in LAYERED if installed(*modules) else []:
            for work, taken in run(*shape).items():
                times["{}/{}x{}-{}-{}/{}".format(work, *shape, who)] = taken
    return times
