# Copy this to .github/workflows/ to gate each pull request against the commit that it would merge into.
name: physlab

on:
  pull_request:
    types: [opened, synchronize, reopened, labeled, unlabeled]

permissions:
  contents: read

concurrency:
  group: physlab-${{ github.ref }}
  cancel-in-progress: true

env:
  # The package, and its binary of the same name, that holds the lab: physlab, or your engine's adapter.
  LAB: physlab
  # Files, folders or built-in names, and any axes.
  SCENARIOS: free-fall pyramid churn

jobs:
  gate:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
        with:
          # The merge commit, and its first parent, which is the base.
          fetch-depth: 2
          persist-credentials: false

      - name: Build the base and the pull request
        run: |
          build() {
            git checkout --quiet --force "$1"
            cargo build --release --no-default-features --package "$LAB"
            cp "target/release/$LAB" "$RUNNER_TEMP/$2"
          }
          build HEAD^1 base
          build "$GITHUB_SHA" new

      - name: Compare them
        env:
          # A label such as `accept:pyramid` lets the intended changes of that scenario through.
          LABELS: ${{ toJSON(github.event.pull_request.labels.*.name) }}
        run: |
          read -ra scenarios <<<"$SCENARIOS"
          mapfile -t accepted < <(jq -r '.[] | select(startswith("accept:")) | "--accept=" + ltrimstr("accept:")' <<<"$LABELS")
          "$RUNNER_TEMP/new" ab "$RUNNER_TEMP/base" "${scenarios[@]}" "${accepted[@]}" \
            --budget 60 --out physlab-out --markdown "$GITHUB_STEP_SUMMARY" --junit physlab-out/junit.xml

      - name: Keep both runs and the report
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with:
          name: physlab
          path: physlab-out
