"""Small models with the habits that `cuscope.watch` must cope with, for scripts that tests run."""

import torch
from torch import nn
from torch.utils.checkpoint import checkpoint


class Block(nn.Module):
    """It shares a module, and works in place."""

    def __init__(self):
        super().__init__()
        self.up, self.down, self.relu = nn.Linear(8, 8), nn.Linear(8, 8), nn.ReLU(inplace=True)

    def forward(self, x):
        y = self.down(self.relu(self.up(x)))
        y += x
        return self.relu(y)


class Net(nn.Module):
    """Its modules are made in another order than they run, and it returns a dict."""

    def __init__(self, reentrant=None):
        super().__init__()
        torch.manual_seed(0)
        self.head = nn.Linear(8, 2, bias=False)
        self.attention = nn.MultiheadAttention(8, 2, bias=False)
        self.block = Block()
        self.reentrant = reentrant

    def forward(self, x):
        x = self.attention(x, x, x)[0]
        x = self.block(x) if self.reentrant is None else checkpoint(self.block, x, use_reentrant=self.reentrant)
        return {"logits": self.head(x), "pooled": x.mean(0), "note": "text"}


def train(model, steps, before_step=lambda step: None, scaler=None, first=0):
    """Gives all the weights."""
    device = next(model.parameters()).device
    optimizer = torch.optim.SGD(model.parameters(), 0.1)
    scaler = scaler or torch.amp.GradScaler(device.type, enabled=False)
    for step in range(steps):
        before_step(step)
        x = torch.linspace(first - 1, 1 + step, 40, device=device).reshape(5, 8).sin()
        with torch.autocast(device.type, torch.float16, enabled=scaler.is_enabled()):
            loss = (model(x)["logits"].float() - 1).square().mean()
        optimizer.zero_grad()
        scaler.scale(loss).backward()
        scaler.step(optimizer)
        scaler.update()
    return torch.cat([weight.detach().flatten() for weight in model.parameters()])


def spoilt(tensor, index):
    poison = torch.zeros_like(tensor)
    poison[index] = torch.nan
    return tensor + poison


def plant(module, call, index, backward):
    """Puts a NaN into one call's output, or into its gradient."""
    calls = iter(range(1 << 30))

    def hook(module, inputs, output):
        if next(calls) != call:
            return None
        if not backward:
            return spoilt(output, index)
        output.register_hook(lambda gradient: spoilt(gradient, index))
        return None

    return module.register_forward_hook(hook)
