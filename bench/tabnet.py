"""Seconds an epoch for TabNet in PyTorch: python tabnet.py ROWS INPUTS BATCH THREADS."""

import sys
import time

import torch
from torch import nn

rows, inputs, batch, threads = map(int, sys.argv[1:])
DECISION, ATTENTION, STEPS, GHOST = 8, 8, 3, 128
HIDDEN = DECISION + ATTENTION
torch.set_num_threads(threads)


class GhostNorm(nn.BatchNorm1d):
    def forward(self, x):
        if len(x) <= GHOST:
            return super().forward(x)
        return torch.cat([nn.BatchNorm1d.forward(self, part) for part in x.split(GHOST)])


class Transformer(nn.Module):
    def __init__(self, shared):
        super().__init__()
        own = [nn.Linear(HIDDEN, 2 * HIDDEN, bias=False) for _ in range(2)]
        self.maps = nn.ModuleList(shared + own)
        self.norms = nn.ModuleList(GhostNorm(2 * HIDDEN) for _ in range(4))

    def forward(self, x):
        for unit, (linear, norm) in enumerate(zip(self.maps, self.norms)):
            gated = nn.functional.glu(norm(linear(x)))
            x = gated if unit == 0 else (x + gated) * 0.5**0.5
        return x


def sparsemax(z):
    with torch.no_grad():
        ordered = z.sort(descending=True).values
        size = (1 + torch.arange(1, inputs + 1) * ordered > ordered.cumsum(1)).sum(1, keepdim=True)
        support = z >= ordered.gather(1, size - 1)
    return (z - ((z * support).sum(1, keepdim=True) - 1) / size) * support


class TabNet(nn.Module):
    def __init__(self):
        super().__init__()
        shared = [nn.Linear(width, 2 * HIDDEN, bias=False) for width in (inputs, HIDDEN)]
        self.norm = nn.BatchNorm1d(inputs)
        self.transformers = nn.ModuleList(Transformer(shared) for _ in range(STEPS + 1))
        self.attend = nn.ModuleList(
            nn.Sequential(nn.Linear(ATTENTION, inputs, bias=False), GhostNorm(inputs))
            for _ in range(STEPS)
        )
        self.head = nn.Linear(DECISION, 1)

    def forward(self, x):
        x = self.norm(x)
        out, prior, total, entropy = self.transformers[0](x), 1, 0, 0
        for attend, transformer in zip(self.attend, self.transformers[1:]):
            mask = sparsemax(prior * attend(out[:, DECISION:]))
            prior = prior * (1.3 - mask)
            out = transformer(mask * x)
            total = total + out[:, :DECISION].relu()
            entropy = entropy - (mask * (mask + 1e-15).log()).sum(1).mean() / STEPS
        return self.head(total)[:, 0], entropy


x = (torch.rand(rows, inputs) < 0.3).float()
y = (torch.rand(rows) < 0.3 + 0.4 * x[:, 0]).float()
network = TabNet()
adam = torch.optim.Adam(network.parameters(), 0.02, fused=True)
seconds = []
for epoch in range(12):
    start = time.perf_counter()
    for own in torch.randperm(rows).tensor_split(-(-rows // batch)):
        adam.zero_grad()
        log_odds, entropy = network(x[own])
        loss = nn.functional.binary_cross_entropy_with_logits(log_odds, y[own])
        (loss + 1e-3 * entropy).backward()
        nn.utils.clip_grad_norm_(network.parameters(), 1)
        adam.step()
    seconds.append(time.perf_counter() - start)
print(sorted(seconds)[6])
