"""The names that the package offers."""

from novikoff._descendants import Adaline, MultilayerPerceptron, SupportVectorMachine
from novikoff._kernel import KernelPerceptron, VotedPerceptron
from novikoff._linear import AveragedPerceptron, FewestErrorsClassifier, PocketPerceptron
from novikoff._load import load
from novikoff._messages import DataError, DataWarning
from novikoff._perceptron import Perceptron
from novikoff._scorecard import Scorecard
from novikoff._separability import Separability, WeightedRow, separability
from novikoff._sequences import Segmenter, Tagger
from novikoff._sources import File
from novikoff._train import train

__all__ = [
    "Adaline",
    "AveragedPerceptron",
    "DataError",
    "DataWarning",
    "FewestErrorsClassifier",
    "File",
    "KernelPerceptron",
    "MultilayerPerceptron",
    "Perceptron",
    "PocketPerceptron",
    "Scorecard",
    "Segmenter",
    "Separability",
    "SupportVectorMachine",
    "Tagger",
    "VotedPerceptron",
    "WeightedRow",
    "load",
    "separability",
    "train",
]
