"""Run notebooks in Docker or Podman, where this machine cannot confine them itself.

A container holds a `Launcher` and its worker, and nothing of the course. The judge stays on the
host, and talks to it through the standard streams of `docker run`. Nothing is mounted, so the
engine may be in a virtual machine. Every option used is documented by both engines.
"""
