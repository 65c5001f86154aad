"""PyTorch on one thread, on the work of trainDense, trainRecurrent and fashionTo87."""

import gzip
import time
from pathlib import Path
from typing import Any, Callable

import torch
from torch import nn

FASHION = Path("/usr/share/datasets/fashion-mnist")
BATCH = 32


def updater(model: Any, loss: Any) -> Callable[[Any, Any], None]:
    optimizer = torch.optim.Adam(model.parameters(), fused=True)

    def update(inputs: Any, targets: Any) -> None:
        optimizer.zero_grad()
        loss(model(inputs), targets).backward()
        optimizer.step()

    return update


def updates_a_second(model: Any, loss: Any, inputs: Any, targets: Any, count: int) -> float:
    """The best of three rounds."""
    update = updater(model, loss)
    rates = []
    for _ in range(3):
        start = time.perf_counter()
        for _ in range(count):
            update(inputs, targets)
        rates.append(count / (time.perf_counter() - start))
    return max(rates)


def mlp(sizes: list[int], activation: Any) -> Any:
    layers = []
    for inputs, outputs in zip(sizes, sizes[1:]):
        layers += [nn.Linear(inputs, outputs), activation()]
    return nn.Sequential(*layers[:-1])


def train_dense(sizes: list[int], classes: bool) -> None:
    model = mlp(sizes, nn.ReLU if classes else nn.Tanh)
    loss = nn.functional.cross_entropy if classes else nn.functional.mse_loss
    targets = torch.randint(sizes[-1], (BATCH,)) if classes else torch.randn(BATCH, sizes[-1])
    rate = updates_a_second(model, loss, torch.randn(BATCH, sizes[0]), targets, 300)
    print(f"trainTorch/{'_'.join(map(str, sizes))} items={BATCH * rate:.0f}/s")


def train_recurrent() -> None:
    gru = nn.GRU(88, 128)
    gru.register_forward_hook(lambda _module, _inputs, outputs: outputs[0])
    model = nn.Sequential(gru, nn.Linear(128, 88))
    steps = torch.randn(64, 16, 88)
    rate = updates_a_second(model, nn.functional.mse_loss, steps, steps, 15)
    print(f"trainTorch/gru128 items={rate:.1f}/s")


def fashion(name: str) -> tuple[Any, Any]:
    def read(kind: str, header: int) -> Any:
        content = gzip.decompress((FASHION / f"{name}-{kind}-ubyte.gz").read_bytes())
        return torch.frombuffer(bytearray(content[header:]), dtype=torch.uint8)

    return read("images-idx3", 16).view(-1, 784).float(), read("labels-idx1", 8).long()


def fashion_to_87() -> None:
    """Scaled as Glia scales it. Reading and scoring are not timed."""
    images, labels = fashion("train")
    unseen, answers = fashion("t10k")
    centre = images.mean(0)
    spread = torch.maximum(images.std(0), (images.amax(0) - images.amin(0)) / 3)
    images, unseen = (images - centre) / spread, (unseen - centre) / spread
    model = mlp([784, 128, 10], nn.ReLU)
    update = updater(model, nn.functional.cross_entropy)
    seconds, accuracy, epochs = 0.0, 0.0, 0
    while accuracy < 0.87 and epochs < 20:
        start = time.perf_counter()
        for rows in torch.randperm(len(images)).split(BATCH):
            update(images[rows], labels[rows])
        seconds += time.perf_counter() - start
        accuracy = (model(unseen).argmax(1) == answers).float().mean().item()
        epochs += 1
    print(f"fashionTo87Torch {seconds:.2f} s accuracy={accuracy:.4f} epochs={epochs}")


def main() -> None:
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    torch.manual_seed(1)
    print(f"PyTorch {torch.__version__}")
    train_dense([2, 16, 16, 8], classes=False)
    train_dense([64, 64, 10], classes=True)
    train_dense([784, 128, 10], classes=True)
    train_recurrent()
    if FASHION.exists():
        fashion_to_87()


if __name__ == "__main__":
    main()
