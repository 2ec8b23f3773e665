"""The evaluator answers only probes."""

from fastapi import APIRouter

routers: list[APIRouter] = []
