"""The ingest service's routes."""

from fastapi import APIRouter

routers: list[APIRouter] = []
