"""The alerting service's routes."""

from fastapi import APIRouter

routers: list[APIRouter] = []
