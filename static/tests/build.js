import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";

/** Builds the server once for all workers, unless LADDER_BINARY already names one. */
export default function build() {
  if (process.env.LADDER_BINARY) return;
  const folder = mkdtempSync(path.join(tmpdir(), "ladder-build-"));
  const remove = () => rmSync(folder, { recursive: true });
  process.env.LADDER_BINARY = path.join(folder, "ladder");
  try {
    execFileSync("go", ["build", "-o", process.env.LADDER_BINARY, "."], {
      cwd: path.join(import.meta.dirname, "../.."),
      stdio: "inherit",
    });
  } catch (error) {
    remove();
    throw error;
  }
  return remove;
}
