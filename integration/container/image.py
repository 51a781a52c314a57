"""Starts a built image as an engine would with --read-only, which buildah itself cannot."""

import json

from integration.programs import output_of

# In a mount namespace of its own, so that the mounts end with the process.
_ENTER = """
root=$1 user=$2
shift 2
mount --bind -o ro "$root" "$root"
mount --rbind /dev "$root/dev"
mount --rbind /proc "$root/proc"
exec chroot --userspec="$user" --groups="" "$root" /usr/bin/env -i "$@"
"""


class Container:
    def __init__(self, image):
        self.config = json.loads(output_of("buildah", "inspect", "--type", "image", image))["Docker"][
            "config"
        ]
        self.name = output_of("buildah", "from", "--pull-never", image).strip()
        self.root = output_of("buildah", "mount", self.name).strip()

    def command(self, *program, **variables):
        """Runs `program`, or else the entry point, as the image's user, with no variable from outside."""
        enter = ["unshare", "--mount", "sh", "-ec", _ENTER, "-", self.root, self.config["User"]]
        environment = [*self.config["Env"], *map("=".join, variables.items())]
        return [*enter, *environment, *(program or self.config["Entrypoint"])]

    def health_check(self, **variables):
        _, *program = self.config["Healthcheck"]["Test"]
        return self.command(*program, **variables)

    def remove(self):
        output_of("buildah", "rm", self.name)
