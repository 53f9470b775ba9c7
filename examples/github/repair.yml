# Save as .github/workflows/repair.yml. swarmup's docs/ci.md lists what else it needs.
name: Repair

on:
  workflow_run:
    workflows: [CI] # the `name` of the workflow that builds
    types: [completed]
    branches: [main]

permissions: {}

defaults:
  run:
    shell: bash

jobs:
  repair:
    # Only a failed push to this repository, and only while it is the default branch's last commit.
    # `branches` is not enough: a fork's branch can be called main too.
    if: >-
      github.event.workflow_run.conclusion == 'failure' &&
      github.event.workflow_run.event == 'push' &&
      github.event.workflow_run.head_repository.full_name == github.repository &&
      github.event.workflow_run.head_sha == github.sha
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    concurrency: repair
    permissions: # Members run in this job, so its token can only read.
      contents: read
      pull-requests: read
    outputs:
      repaired: ${{ steps.team.outputs.repaired }}
    steps:
      - name: Look for a repair that awaits review
        id: open
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          url=$(gh api --paginate "repos/$GITHUB_REPOSITORY/pulls?state=open" --jq '.[]
            | select(.head.repo.full_name == env.GITHUB_REPOSITORY and (.head.ref | startswith("swarm-repair/")))
            | .html_url')
          if [ -n "$url" ]; then
            echo "No team was started. Merge or close $url first." >>"$GITHUB_STEP_SUMMARY"
          else
            echo 'none=true' >>"$GITHUB_OUTPUT"
          fi

      - uses: actions/checkout@v6
        with:
          fetch-depth: 0
          persist-credentials: false

      - uses: actions/setup-node@v6
        with:
          node-version: 24
          package-manager-cache: false

      - name: Install swarmup and its sandbox
        if: steps.open.outputs.none == 'true'
        run: |
          sudo apt-get update -q
          sudo apt-get install -qy bubblewrap socat ripgrep
          # Ubuntu 24.04 keeps ordinary users from using the user namespaces that the sandbox is made of.
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
          npm install --global --ignore-scripts ./.github/swarmup.tgz

      - name: Run the team
        id: team
        if: steps.open.outputs.none == 'true'
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
          CHECK: npm test
        run: |
          # The runner obeys commands that it finds in a step's output, and this output holds models' text.
          resume=$(openssl rand -hex 16)
          echo "::stop-commands::$resume"
          trap 'echo "::$resume::"' EXIT
          mkdir "$RUNNER_TEMP/repair"

          # Any outcome but `done` fails the step here.
          swarm up --check "$CHECK" "Make \`$CHECK\` pass. It fails on commit $GITHUB_SHA."

          landed=$(swarm diff)
          if [ -z "$landed" ]; then
            echo 'The check passes with no change, so there is no pull request.' >>"$GITHUB_STEP_SUMMARY"
            exit 0
          fi
          git config user.name 'github-actions[bot]'
          git config user.email '41898282+github-actions[bot]@users.noreply.github.com'
          swarm merge --per-task --branch repair
          git bundle create "$RUNNER_TEMP/repair/commits.bundle" "$GITHUB_SHA..repair"
          echo 'repaired=true' >>"$GITHUB_OUTPUT"

      - name: Write the report
        if: ${{ !cancelled() && steps.team.outcome != 'skipped' }}
        run: |
          swarm report >"$RUNNER_TEMP/repair/report.md"
          # GitHub drops a step's summary if it is over 1 MiB.
          head -c 1000000 "$RUNNER_TEMP/repair/report.md" >>"$GITHUB_STEP_SUMMARY"

      - name: Keep the work of a run that failed
        if: ${{ !cancelled() && steps.team.outcome == 'failure' }}
        run: swarm diff >"$RUNNER_TEMP/repair/landed.patch"

      - uses: actions/upload-artifact@v6
        if: ${{ !cancelled() && steps.team.outcome != 'skipped' }}
        with:
          name: repair
          path: ${{ runner.temp }}/repair
          overwrite: true
          retention-days: 14

  # A fresh machine, with the only token that can write. The team's commits pass through as data: never check them out here.
  publish:
    needs: repair
    if: needs.repair.outputs.repaired == 'true'
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: write
      pull-requests: write
    steps:
      - uses: actions/checkout@v6

      - uses: actions/download-artifact@v7
        with:
          name: repair
          path: ${{ runner.temp }}/repair

      - name: Push the branch and open the pull request
        env:
          GH_TOKEN: ${{ github.token }}
          BASE: ${{ github.event.repository.default_branch }}
        run: |
          git -c transfer.fsckObjects=true fetch --quiet --no-tags "$RUNNER_TEMP/repair/commits.bundle" repair:incoming
          if ! git diff --quiet "$GITHUB_SHA" incoming -- .github; then
            echo '::error::The repair changes .github, so it was not pushed. Its commits are in the artifact.'
            exit 1
          fi
          branch="swarm-repair/$GITHUB_RUN_ID-$GITHUB_RUN_ATTEMPT"
          git push --quiet origin "incoming:refs/heads/$branch"

          # GitHub refuses a body over 65,536 characters. The notice comes first, since the cut may fall in a code block.
          run="$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/actions/runs/$GITHUB_RUN_ID"
          jq --null-input --rawfile report "$RUNNER_TEMP/repair/report.md" --arg run "$run" \
            --arg title "Repair the build of ${GITHUB_SHA:0:7}" --arg head "$branch" --arg base "$BASE" '
            { $title, $head, $base, body: ($report |
              if utf8bytelength <= 65000 then .
              else "This report is cut short. [The run](\($run)) has all of it.\n\n" + (
                .[:65000] | until(utf8bytelength <= 65000; .[:-100]))
              end) }' |
            gh api "repos/$GITHUB_REPOSITORY/pulls" --input - --jq '"Opened \(.html_url)"' >>"$GITHUB_STEP_SUMMARY"
