"""Runs on the pretend card, with two devices: what a program computes there is what it computes on the CPU."""

import copy
import inspect
import os
import threading
import unittest
from concurrent.futures import ThreadPoolExecutor

import torch
from torch import nn
from torch.cuda import nccl
from torch.nn import functional
from torch.testing import assert_close
from torch.utils.checkpoint import checkpoint


def same(function, *inputs, tolerance=1e-4):
    """The results and all gradients. A module is called, and counts as an input too."""
    outcomes = []
    for device in ("cpu", "cuda"):
        called = copy.deepcopy(function).to(device) if isinstance(function, nn.Module) else function
        given = [x.detach().to(device).requires_grad_(x.is_floating_point()) for x in inputs]
        results = torch.utils._pytree.tree_flatten(called(*given))[0]
        if losses := [result.float().cos().sum() for result in results if result.requires_grad]:
            sum(losses).backward()
        if isinstance(called, nn.Module):
            given, results = [*given, *called.parameters()], [*results, *called.buffers()]
        assert {result.device.type for result in results} == {device}
        outcomes.append([x.detach().cpu() for x in [*results, *(x.grad for x in given if x.grad is not None)]])
    assert_close(outcomes[1], outcomes[0], atol=tolerance, rtol=tolerance)


class Packed(nn.Module):
    def __init__(self):
        super().__init__()
        self.network = nn.LSTM(3, 5, num_layers=2, bidirectional=True, proj_size=2)

    def forward(self, steps):
        return self.network(nn.utils.rnn.pack_padded_sequence(steps, [4, 2]))[0].data


class Values(unittest.TestCase):
    def setUp(self):
        torch.manual_seed(0)

    def test_shapes_that_the_data_decides(self):
        x, counts = torch.randn(5, 4), torch.tensor([2, 0, 1, 3, 1])
        same(lambda x: (x[x > 0], x.masked_select(x[0] > 0), (x > 0).nonzero()), x)
        same(lambda x, n: (x.repeat_interleave(n, 0), n.bincount(), *n.unique(return_counts=True)), x, counts)
        same(lambda x: x.index_put((x > 0,), x[x > 0] * 2, accumulate=True), x)
        same(lambda n: (functional.one_hot(n), n % 2, 7 // (n + 1), torch.where(n > 0, n, 5), n & 1), counts)

    def test_writes_through_views_and_out(self):
        def write(x):
            x, out = x.detach().clone(), x.new_empty(0)
            x.t()[1:, ::2].mul_(3).add_(1)
            torch.cumsum(x, 0, out=out)
            return x, out, torch.nonzero(x > 0, out=x.new_empty(0, dtype=torch.long))

        same(write, torch.randn(5, 4))

    def test_recurrent_layers(self):
        steps = torch.randn(4, 2, 3)
        for layer in (nn.RNN(3, 5, bias=False), nn.GRU(3, 5, batch_first=True), Packed()):
            same(layer, steps)
        for cell in (nn.LSTMCell(3, 5), nn.GRUCell(3, 5), nn.GRUCell(3, 5, bias=False)):
            same(cell, steps[0])

    def test_a_recurrent_dropout_is_the_same_on_the_way_back(self):
        # Without biases this network is homogeneous, so its output is its gradient times its input.
        layer = nn.RNN(3, 8, num_layers=2, nonlinearity="relu", bias=False, dropout=0.5).cuda()
        steps = torch.randn(4, 6, 3, device="cuda", requires_grad=True)
        total = layer(steps)[0].sum()
        total.backward()
        assert_close((steps.grad * steps).sum(), total)
        assert layer(steps)[0].sum() != total

    def test_norms_keep_their_statistics(self):
        for layer in (nn.BatchNorm2d(3), nn.BatchNorm2d(3).eval(), nn.InstanceNorm2d(3, track_running_stats=True)):
            same(layer, torch.randn(4, 3, 5, 5))

    def test_others_that_differ_on_a_card(self):
        x, grid = torch.randn(2, 3, 4, 4), torch.rand(2, 2, 2, 2)
        same(lambda x, grid: functional.grid_sample(x, grid, align_corners=True), x, grid)
        same(functional.logsigmoid, x)
        same(nn.EmbeddingBag(9, 3), torch.randint(9, (2, 4)))
        same(lambda x: (torch.linalg.eigvalsh(x @ x.mT), torch.linalg.qr(x)[1].abs(), x.det()), x, tolerance=1e-3)
        same(lambda x: torch.sparse.mm(x.relu().to_sparse(), x), x[0, 0])

    def test_sixteen_bits(self):
        layers = nn.Sequential(nn.Conv2d(3, 4, 3), nn.BatchNorm2d(4), nn.Flatten(), nn.Linear(36, 8), nn.Softmax(1))
        x = torch.randn(4, 3, 5, 5)
        for dtype in (torch.float16, torch.bfloat16):
            cast, mixed = copy.deepcopy(layers).to("cuda", dtype), copy.deepcopy(layers).cuda()
            with torch.autocast("cuda", dtype):
                assert mixed[:4](x.cuda()).dtype == dtype
                found = [mixed(x.cuda())]
            for result in (*found, cast(x.to("cuda", dtype))):
                result[:, 0].sum().backward()
                assert_close(result.float().cpu(), layers(x), atol=0.02, rtol=0)
            assert cast[1].running_mean.any()

    def test_a_scaler_skips_an_infinite_step(self):
        weight = nn.Parameter(torch.ones(2, device="cuda"))
        optimizer, scaler = torch.optim.SGD([weight], 0.5), torch.cuda.amp.GradScaler(8, growth_interval=2)
        scales = []
        for factor in (float("inf"), 1, 1):
            optimizer.zero_grad()
            scaler.scale((weight * factor).sum()).backward()
            scaler.step(optimizer)
            scaler.update()
            scales.append(scaler.get_scale())
        assert (weight.tolist(), scales) == ([0, 0], [4, 4, 8])

    def test_fused_optimizers_take_the_steps_of_the_plain_ones(self):
        def trained(device, kind, **settings):
            weight = nn.Parameter(torch.linspace(-1, 2, 5, device=device))
            optimizer = kind([weight], lr=0.1, betas=(0.8, 0.5), weight_decay=0.3, **settings)
            scaler = torch.cuda.amp.GradScaler(8, enabled=device == "cuda")
            for factor in (3, *[float("inf")] * (device == "cuda"), 0.1, 1):
                optimizer.zero_grad()
                scaler.scale((weight.sin() * factor).sum()).backward()
                scaler.step(optimizer)
                scaler.update()
            return weight.detach().cpu()

        for kind in (torch.optim.Adam, torch.optim.AdamW):
            for settings in ({}, {"amsgrad": True}, {"maximize": True}):
                if "fused" in inspect.signature(kind).parameters:
                    assert_close(trained("cuda", kind, fused=True, **settings), trained("cpu", kind, **settings))

    def test_random_numbers_follow_the_cards_seed(self):
        cpus_state = torch.get_rng_state()
        first, second = torch.rand(9, device="cuda"), torch.rand(9, device="cuda")
        assert torch.equal(cpus_state, torch.get_rng_state())
        assert not torch.equal(first, second)
        assert torch.equal(first, torch.rand(9, device="cuda", generator=torch.Generator("cuda").manual_seed(0)))
        assert torch.multinomial(torch.tensor([0.0, 1, 0], device="cuda"), 1).item() == 1
        x = torch.ones(99, device="cuda", requires_grad=True)
        kept = checkpoint(lambda x: functional.dropout(x) * x, x, use_reentrant=False)
        kept.sum().backward()
        assert torch.equal(x.grad, 2 * kept)

    def test_threads_inference_mode_and_printing(self):
        found = []
        thread = threading.Thread(target=lambda: found.append(torch.ones(3, device="cuda").sum()))
        thread.start()
        thread.join()
        with torch.inference_mode():
            found.append(functional.linear(torch.ones(1, 3, device="cuda"), torch.ones(1, 3, device="cuda")))
        assert list(map(str, found)) == ["tensor(3., device='cuda:0')", "tensor([[3.]], device='cuda:0')"]

    def test_a_fused_function(self):
        gate = torch.jit.CompilationUnit("def gate(a, b):\n    return torch.sigmoid(a) * torch.tanh(b) + a * 2\n").gate
        for _ in range(4):
            same(gate, torch.randn(9), torch.randn(9))

    def test_results_that_need_no_copy(self):
        def mixed(x, whole):
            joined = torch.cat([x.half(), whole, x.new_empty(0), x.T], 1)
            return joined, torch.add(x.T, x.half(), alpha=2), whole * 0.5, x * torch.tensor(3.0), x[:, :0] @ x[:0]

        same(mixed, torch.randn(4, 4), torch.arange(4)[:, None], tolerance=1e-2)

    def test_a_large_batch_is_convolved_exactly(self):
        x, weight = torch.randint(-9, 9, (16, 64, 4, 4)).double(), torch.randint(-9, 9, (64, 64, 3, 3)).double()
        on_card = torch.conv2d(x.float().cuda(), weight.float().cuda(), padding=1)
        assert torch.equal(on_card.cpu().double(), torch.conv2d(x, weight, padding=1))

    def test_two_threads_draw_what_each_would_alone(self):
        def draw(device):
            generator = torch.Generator(device).manual_seed(1)
            return [torch.rand(1 << 14, device=device, generator=generator).sum().item() for _ in range(100)]

        devices = ["cuda:0", "cuda:1"]
        with ThreadPoolExecutor(2) as threads:
            assert list(threads.map(draw, devices)) == list(map(draw, devices))

    @unittest.skipUnless(hasattr(torch._C, "_nccl_all_reduce"), "this build has no NCCL")
    def test_collectives_of_two_devices(self):
        def spread(*parts):
            return [part.to(f"cuda:{device}") for device, part in enumerate(parts)]

        def assert_hold(on_cards, *parts):
            assert [one.tolist() for one in on_cards] == [part.tolist() for part in parts]

        for dtype in (torch.float16, torch.bfloat16, torch.float32, torch.int64):
            a, b = ((torch.randn(998) * torch.logspace(-9, 4, 998)).to(dtype) for _ in range(2))
            nccl.all_reduce(both := spread(a, b))
            assert_hold(both, a + b, a + b)
            nccl.all_reduce(spread(a, b), both := spread(a, b))
            assert_hold(both, a + b, a + b)
            nccl.reduce(both := spread(a, b), root=1)
            assert_hold(both, a, a + b)
            nccl.broadcast(both := spread(a, b))
            assert_hold(both, a, a)
            nccl.all_gather(spread(a, b), both := spread(a.repeat(2), b.repeat(2)))
            assert_hold(both, torch.cat([a, b]), torch.cat([a, b]))
            nccl.reduce_scatter(spread(a, b), both := spread(*a.chunk(2)))
            assert_hold(both, *(a + b).chunk(2))

    def test_mixed_devices_are_an_error_as_on_a_card(self):
        with self.assertRaisesRegex(RuntimeError, "same device"):
            torch.ones(2, device="cuda") + torch.ones(2)


if __name__ == "__main__":
    assert os.environ["PRETEND_VALUES"]
    unittest.main()
