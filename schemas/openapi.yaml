openapi: 3.1.0
info: {title: benchgate, version: '1', description: 'Later releases may add routes, parameters and fields.'}
servers:
- {url: api/v1}
security:
- {}
- token: []
- cookie: []
paths:
  /repositories:
    get:
      summary: The repositories that the caller may read
      responses:
        '200':
          description: Success
          content:
            application/json:
              schema:
                type: object
                required: [repositories, takes_tokens, signed_in]
                properties:
                  repositories:
                    type: array
                    items: {$ref: '#/components/schemas/Repository'}
                  takes_tokens: {type: boolean}
                  signed_in: {type: boolean}
        default: {$ref: '#/components/responses/Error'}
  /session:
    post:
      summary: Keeps the bearer token in a cookie, which allows reading only
      responses:
        '200':
          description: Success
          content:
            application/json:
              schema:
                type: object
                required: [repository]
                properties:
                  repository: {type: string}
        default: {$ref: '#/components/responses/Error'}
    delete:
      summary: Clears the cookie
      responses:
        '200':
          description: Success
          content:
            application/json:
              schema:
                type: object
                required: [signed_out]
                properties:
                  signed_out: {type: integer}
        default: {$ref: '#/components/responses/Error'}
  /repositories/{owner}/{repo}:
    parameters:
    - {$ref: '#/components/parameters/owner'}
    - {$ref: '#/components/parameters/repo'}
    get:
      summary: One repository
      responses:
        '200':
          description: Success
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Repository'}
        default: {$ref: '#/components/responses/Error'}
  /repositories/{owner}/{repo}/testbeds:
    parameters:
    - {$ref: '#/components/parameters/owner'}
    - {$ref: '#/components/parameters/repo'}
    get:
      summary: Those with results; the first is the default
      responses:
        '200':
          description: Success
          content:
            application/json:
              schema:
                type: object
                required: [testbeds]
                properties:
                  testbeds:
                    type: array
                    items:
                      allOf:
                      - {$ref: '#/components/schemas/Testbed'}
                      - type: object
                        required: [latest]
                        properties:
                          latest:
                            anyOf:
                            - {$ref: '#/components/schemas/Commit'}
                            - {type: 'null'}
        default: {$ref: '#/components/responses/Error'}
  /repositories/{owner}/{repo}/benchmarks:
    parameters:
    - {$ref: '#/components/parameters/owner'}
    - {$ref: '#/components/parameters/repo'}
    get:
      summary: Benchmarks with their values at the last 30 commits; 1,000 a page, or up to 5,000
      parameters:
      - {$ref: '#/components/parameters/testbed'}
      - {$ref: '#/components/parameters/search'}
      - {$ref: '#/components/parameters/before'}
      - {$ref: '#/components/parameters/limit'}
      - {$ref: '#/components/parameters/format'}
      responses:
        '200':
          description: Success
          content:
            application/json:
              schema:
                type: object
                required: [benchmarks, next]
                properties:
                  benchmarks:
                    type: array
                    items:
                      allOf:
                      - {$ref: '#/components/schemas/Benchmark'}
                      - type: object
                        required: [id, value, trend]
                        properties:
                          id: {type: integer}
                          value:
                            type: [number, 'null']
                          trend:
                            type: array
                            items: {type: number}
                            description: Oldest first, to four digits.
                  next:
                    type: [integer, 'null']
                    description: Pass it as `before` for the next page.
            text/csv: {}
        default: {$ref: '#/components/responses/Error'}
  /repositories/{owner}/{repo}/history:
    parameters:
    - {$ref: '#/components/parameters/owner'}
    - {$ref: '#/components/parameters/repo'}
    get:
      summary: One benchmark's latest 500 points, or up to 10,000, oldest first, and its changes
      parameters:
      - name: name
        in: query
        description: In full.
        schema: {type: string}
        required: true
      - name: suite
        in: query
        description: Where several have that name.
        schema: {type: string}
      - name: metric
        in: query
        description: Where several have that name.
        schema: {type: string}
      - name: unit
        in: query
        description: By default, the one that was used last.
        schema: {type: string}
      - {$ref: '#/components/parameters/testbed'}
      - {$ref: '#/components/parameters/before'}
      - {$ref: '#/components/parameters/limit'}
      - {$ref: '#/components/parameters/format'}
      responses:
        '200':
          description: Success
          content:
            application/json:
              schema:
                allOf:
                - {$ref: '#/components/schemas/Benchmark'}
                - type: object
                  required: [testbed, next, points, changes]
                  properties:
                    testbed: {type: string}
                    next:
                      type: [integer, 'null']
                      description: Pass it as `before` for the next page.
                    points:
                      type: array
                      items:
                        allOf:
                        - {$ref: '#/components/schemas/Commit'}
                        - {$ref: '#/components/schemas/Outcome'}
                        - type: object
                          required: [value, testbed_changed]
                          properties:
                            value: {type: number}
                            testbed_changed: {type: boolean}
                            new_libraries: {type: string, description: "The libraries whose new versions start an epoch here, in words."}
                            testbed: {$ref: '#/components/schemas/Testbed'}
                            new_sampling:
                              description: Present where the sampling differs from the point before, which starts an epoch.
                              enum: [short, own]
                    changes:
                      type: array
                      items: {$ref: '#/components/schemas/Change'}
            text/csv: {}
        default: {$ref: '#/components/responses/Error'}
  /repositories/{owner}/{repo}/changes:
    parameters:
    - {$ref: '#/components/parameters/owner'}
    - {$ref: '#/components/parameters/repo'}
    get:
      summary: What got slower or faster in the last 200 measured commits, newest first; 300, or up to 5,000
      parameters:
      - {name: commit, in: query, schema: {type: string}, description: 'Only the changes at this commit, which may be older.'}
      - {$ref: '#/components/parameters/testbed'}
      - {$ref: '#/components/parameters/limit'}
      - {$ref: '#/components/parameters/format'}
      responses:
        '200':
          description: Success
          content:
            application/json:
              schema:
                type: object
                required: [commits_searched, total, changes]
                properties:
                  commits_searched: {type: integer}
                  total: {type: integer}
                  changes:
                    type: array
                    items:
                      allOf:
                      - {$ref: '#/components/schemas/Change'}
                      - type: object
                        required: [subject, committed_at, position, run]
                        properties:
                          subject: {type: string}
                          committed_at: {type: string}
                          position: {type: integer}
                          run:
                            type: [integer, 'null']
            text/csv: {}
        default: {$ref: '#/components/responses/Error'}
  /repositories/{owner}/{repo}/commits:
    parameters:
    - {$ref: '#/components/parameters/owner'}
    - {$ref: '#/components/parameters/repo'}
    get:
      summary: The default branch's measured commits, newest first
      parameters:
      - {$ref: '#/components/parameters/testbed'}
      - {$ref: '#/components/parameters/search'}
      - {$ref: '#/components/parameters/before'}
      - {$ref: '#/components/parameters/limit'}
      responses:
        '200':
          description: Success
          content:
            application/json:
              schema:
                type: object
                required: [commits, next]
                properties:
                  commits:
                    type: array
                    items: {$ref: '#/components/schemas/Commit'}
                  next:
                    type: [integer, 'null']
                    description: Pass it as `before` for the next page.
        default: {$ref: '#/components/responses/Error'}
  /repositories/{owner}/{repo}/commits/{commit}:
    parameters:
    - {$ref: '#/components/parameters/owner'}
    - {$ref: '#/components/parameters/repo'}
    - {$ref: '#/components/parameters/commit_digits'}
    get:
      summary: A commit's summary, by seven or more digits of its id
      parameters:
      - {$ref: '#/components/parameters/testbed'}
      - {$ref: '#/components/parameters/format'}
      responses:
        '200':
          description: Success
          content:
            application/json:
              schema:
                allOf:
                - {$ref: '#/components/schemas/Commit'}
                - type: object
                  required: [testbed, benchmarks]
                  properties:
                    testbed: {$ref: '#/components/schemas/Testbed'}
                    benchmarks:
                      type: array
                      items:
                        allOf:
                        - {$ref: '#/components/schemas/Benchmark'}
                        - {$ref: '#/components/schemas/Outcome'}
                        - type: object
                          required: [value]
                          properties:
                            value: {type: number}
            text/csv: {}
        default: {$ref: '#/components/responses/Error'}
  /repositories/{owner}/{repo}/compare:
    parameters:
    - {$ref: '#/components/parameters/owner'}
    - {$ref: '#/components/parameters/repo'}
    get:
      summary: 'Two measured commits: their paired run if they had one, or else judged by their history and the repository''s rules'
      parameters:
      - name: previous
        in: query
        description: Seven or more digits.
        schema: {type: string}
        required: true
      - name: current
        in: query
        description: Seven or more digits.
        schema: {type: string}
        required: true
      - {$ref: '#/components/parameters/testbed'}
      - {$ref: '#/components/parameters/report_format'}
      - {$ref: '#/components/parameters/wording'}
      responses:
        '200':
          description: Success
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Report'}
            text/csv: {}
            text/html: {}
            text/plain: {}
        default: {$ref: '#/components/responses/Error'}
  /repositories/{owner}/{repo}/runs:
    parameters:
    - {$ref: '#/components/parameters/owner'}
    - {$ref: '#/components/parameters/repo'}
    get:
      summary: Runs, newest first
      parameters:
      - name: pull_request
        in: query
        description: Its number.
        schema: {type: integer}
      - name: branch
        in: query
        description: That of the run's job; a recorded run has none.
        schema: {type: string}
      - name: commit
        in: query
        description: The full id of the current side.
        schema: {type: string}
      - {$ref: '#/components/parameters/before'}
      - {$ref: '#/components/parameters/limit'}
      responses:
        '200':
          description: Success
          content:
            application/json:
              schema:
                type: object
                required: [runs, next]
                properties:
                  runs:
                    type: array
                    items: {$ref: '#/components/schemas/Run'}
                  next:
                    type: [integer, 'null']
                    description: Pass it as `before` for the next page.
        default: {$ref: '#/components/responses/Error'}
    post:
      summary: Stores a run, as benchgate record does, unless it is stored already; needs a write token
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [report, commits, knows_ancestry, on_default_branch]
              properties:
                report: {$ref: '#/components/schemas/Report'}
                commits:
                  type: array
                  items:
                    type: object
                    required: [id, parents, committed_at, depth]
                    properties:
                      id: {type: string}
                      parents:
                        type: array
                        items: {type: string}
                      subject: {type: string}
                      committed_at: {type: integer}
                      depth: {type: integer}
                  description: The measured one, then its first parents.
                knows_ancestry: {type: boolean}
                on_default_branch: {type: boolean}
                pull_request:
                  type: [integer, 'null']
      responses:
        '201':
          description: Success
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Run'}
        default: {$ref: '#/components/responses/Error'}
  /repositories/{owner}/{repo}/baseline:
    parameters:
    - {$ref: '#/components/parameters/owner'}
    - {$ref: '#/components/parameters/repo'}
    post:
      summary: The history that benchgate record judges by; needs a write token
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [suite, testbed, commit, candidates, knows_ancestry]
              properties:
                suite: {type: string}
                testbed: {type: string}
                commit: {type: string}
                candidates:
                  type: array
                  items: {type: string}
                  description: Base commits, the best first.
                knows_ancestry: {type: boolean}
      responses:
        '200':
          description: Success
          content:
            application/json:
              schema:
                type: object
                required: [commits, series]
                properties:
                  commits:
                    type: array
                    items: {type: string}
                  series:
                    type: array
                    items: {type: object}
        default: {$ref: '#/components/responses/Error'}
  /repositories/{owner}/{repo}/runs/{id}:
    parameters:
    - {$ref: '#/components/parameters/owner'}
    - {$ref: '#/components/parameters/repo'}
    - {$ref: '#/components/parameters/id'}
    get:
      summary: One run
      responses:
        '200':
          description: Success
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Run'}
        default: {$ref: '#/components/responses/Error'}
  /repositories/{owner}/{repo}/runs/{id}/report:
    parameters:
    - {$ref: '#/components/parameters/owner'}
    - {$ref: '#/components/parameters/repo'}
    - {$ref: '#/components/parameters/id'}
    get:
      summary: Its report, with every round's timings; 410 once it has been pruned whole
      parameters:
      - {$ref: '#/components/parameters/report_format'}
      - {$ref: '#/components/parameters/wording'}
      responses:
        '200':
          description: Success
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Report'}
            text/csv: {}
            text/html: {}
            text/plain: {}
        default: {$ref: '#/components/responses/Error'}
  /repositories/{owner}/{repo}/jobs:
    parameters:
    - {$ref: '#/components/parameters/owner'}
    - {$ref: '#/components/parameters/repo'}
    get:
      summary: The queue, newest first
      parameters:
      - name: active
        in: query
        description: Only those that have not ended.
        schema: {type: boolean}
      - {$ref: '#/components/parameters/before'}
      - {$ref: '#/components/parameters/limit'}
      responses:
        '200':
          description: Success
          content:
            application/json:
              schema:
                type: object
                required: [jobs, next]
                properties:
                  jobs:
                    type: array
                    items: {$ref: '#/components/schemas/Job'}
                  next:
                    type: [integer, 'null']
                    description: Pass it as `before` for the next page.
        default: {$ref: '#/components/responses/Error'}
  /repositories/{owner}/{repo}/jobs/{id}:
    parameters:
    - {$ref: '#/components/parameters/owner'}
    - {$ref: '#/components/parameters/repo'}
    - {$ref: '#/components/parameters/id'}
    get:
      summary: One job
      responses:
        '200':
          description: Success
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Job'}
        default: {$ref: '#/components/responses/Error'}
  /repositories/{owner}/{repo}/jobs/{id}/logs:
    parameters:
    - {$ref: '#/components/parameters/owner'}
    - {$ref: '#/components/parameters/repo'}
    - {$ref: '#/components/parameters/id'}
    get:
      summary: Its logs
      responses:
        '200':
          description: Success
          content:
            application/json:
              schema:
                type: object
                required: [logs]
                properties:
                  logs:
                    type: array
                    items:
                      type: object
                      required: [name, bytes]
                      properties:
                        name: {type: string}
                        bytes: {type: integer}
        default: {$ref: '#/components/responses/Error'}
  /repositories/{owner}/{repo}/jobs/{id}/logs/{log}:
    parameters:
    - {$ref: '#/components/parameters/owner'}
    - {$ref: '#/components/parameters/repo'}
    - {$ref: '#/components/parameters/id'}
    - {$ref: '#/components/parameters/log'}
    get:
      summary: One log
      responses:
        '200':
          description: Success
          content:
            text/plain: {}
        default: {$ref: '#/components/responses/Error'}
  /repositories/{owner}/{repo}/jobs/{id}/cancel:
    parameters:
    - {$ref: '#/components/parameters/owner'}
    - {$ref: '#/components/parameters/repo'}
    - {$ref: '#/components/parameters/id'}
    post:
      summary: Cancels it; needs a write token
      responses:
        '200':
          description: Success
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Job'}
        default: {$ref: '#/components/responses/Error'}
  /repositories/{owner}/{repo}/jobs/{id}/retry:
    parameters:
    - {$ref: '#/components/parameters/owner'}
    - {$ref: '#/components/parameters/repo'}
    - {$ref: '#/components/parameters/id'}
    post:
      summary: Queues its commit again, on every testbed; needs a write token
      responses:
        '202':
          description: Success
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Job'}
        default: {$ref: '#/components/responses/Error'}
  /repositories/{owner}/{repo}/regressions:
    parameters:
    - {$ref: '#/components/parameters/owner'}
    - {$ref: '#/components/parameters/repo'}
    get:
      summary: The default branch's regressions, newest first
      parameters:
      - name: state
        in: query
        description: By default, every state.
        schema: {$ref: '#/components/schemas/RegressionState'}
      - name: testbed
        in: query
        description: By default, every testbed.
        schema: {type: string}
      - {$ref: '#/components/parameters/limit'}
      - {$ref: '#/components/parameters/before'}
      responses:
        '200':
          description: Success
          content:
            application/json:
              schema:
                type: object
                required: [regressions, next]
                properties:
                  regressions:
                    type: array
                    items: {$ref: '#/components/schemas/Regression'}
                  next:
                    type: [integer, 'null']
        default: {$ref: '#/components/responses/Error'}
  /repositories/{owner}/{repo}/regressions.atom:
    parameters:
    - {$ref: '#/components/parameters/owner'}
    - {$ref: '#/components/parameters/repo'}
    get:
      summary: The same, as an Atom feed
      parameters:
      - name: state
        in: query
        description: By default, every state.
        schema: {$ref: '#/components/schemas/RegressionState'}
      - name: testbed
        in: query
        description: By default, every testbed.
        schema: {type: string}
      - {$ref: '#/components/parameters/limit'}
      responses:
        '200':
          description: Success
          content:
            application/atom+xml: {}
        default: {$ref: '#/components/responses/Error'}
  /repositories/{owner}/{repo}/regressions/{id}:
    parameters:
    - {$ref: '#/components/parameters/owner'}
    - {$ref: '#/components/parameters/repo'}
    - {$ref: '#/components/parameters/id'}
    get:
      summary: One regression
      responses:
        '200':
          description: Success
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Regression'}
        default: {$ref: '#/components/responses/Error'}
  /repositories/{owner}/{repo}/regressions/{id}/accept:
    parameters:
    - {$ref: '#/components/parameters/owner'}
    - {$ref: '#/components/parameters/repo'}
    - {$ref: '#/components/parameters/id'}
    post:
      summary: Accepts it; needs a write token
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [reason]
              properties:
                reason: {type: string}
                by: {type: string}
      responses:
        '200':
          description: Success
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Regression'}
        default: {$ref: '#/components/responses/Error'}
  /repositories/{owner}/{repo}/regressions/{id}/reopen:
    parameters:
    - {$ref: '#/components/parameters/owner'}
    - {$ref: '#/components/parameters/repo'}
    - {$ref: '#/components/parameters/id'}
    post:
      summary: Makes it open again; needs a write token
      responses:
        '200':
          description: Success
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Regression'}
        default: {$ref: '#/components/responses/Error'}
components:
  securitySchemes:
    token: {type: http, scheme: bearer}
    cookie: {type: apiKey, in: cookie, name: benchgate}
  parameters:
    owner:
      name: owner
      in: path
      required: true
      schema: {type: string}
    repo:
      name: repo
      in: path
      required: true
      schema: {type: string}
    id:
      name: id
      in: path
      required: true
      schema: {type: integer}
    commit_digits:
      name: commit
      in: path
      required: true
      schema: {type: string}
    log:
      name: log
      in: path
      required: true
      schema: {type: string}
    testbed:
      name: testbed
      in: query
      description: By default, the one with the latest results.
      schema: {type: string}
    before:
      name: before
      in: query
      description: The last page's `next`.
      schema: {type: integer}
    limit:
      name: limit
      in: query
      description: How many at most.
      schema: {type: integer}
    search:
      name: search
      in: query
      description: Words that must all be parts of a name or subject, in any order and case.
      schema: {type: string}
    format:
      name: format
      in: query
      description: By default, json.
      schema:
        enum: [json, csv]
    report_format:
      name: format
      in: query
      description: By default, json.
      schema:
        enum: [json, csv, markdown, terminal, classic, nvbench, junit, html]
    wording:
      name: wording
      in: query
      description: >-
        Adds `wording` to a JSON report, with what its comment says: `headline`, `tone` (bad, caution or good), `previous`,
        `current`, `context`, `acceptance`, `undecided`, `machine_code`, `renames`, `sweeps`, `problems` and `causes`.
      schema: {type: boolean}
  responses:
    Error:
      description: What is wrong, naming any bad parameter
      content:
        application/json:
          schema: {$ref: '#/components/schemas/Error'}
  schemas:
    Error:
      type: object
      required: [error]
      properties:
        error: {type: string}
    Report: {$ref: report.schema.json}
    Repository:
      type: object
      required: [name, default_branch, tip, web_url, links]
      properties:
        name: {type: string}
        default_branch:
          type: [string, 'null']
        tip:
          type: [string, 'null']
        web_url:
          type: [string, 'null']
        links: {type: object, description: 'Paths from the server''s own root, without a proxy''s prefix.'}
        suites:
          type: array
          items: {type: string}
          description: Not in lists.
        signed_in: {type: boolean, description: Whether the request had a valid cookie. Not in lists.}
    Testbed:
      type: object
      required: [name, device, driver, toolkit]
      properties:
        name: {type: string}
        device:
          type: [string, 'null']
        driver:
          type: [string, 'null']
        toolkit:
          type: [string, 'null']
    Benchmark:
      type: object
      required: [suite, name, metric, unit, better]
      properties:
        suite: {type: string}
        name: {type: string}
        metric: {type: string}
        unit: {type: string, description: Times are in ns.}
        better:
          enum: [lower, higher]
    Commit:
      type: object
      required: [commit, subject, committed_at, position, run]
      properties:
        commit: {type: string}
        subject: {type: string}
        committed_at: {type: string}
        position: {type: integer, description: 'Its place on the branch''s first-parent line, from 1.'}
        run:
          type: [integer, 'null']
          description: Null for imported results.
    Outcome:
      type: object
      required: [ratio, interval, verdict]
      properties:
        ratio:
          type: [number, 'null']
        interval:
          type: [array, 'null']
          items: {type: number}
        verdict:
          type: [string, 'null']
        culprits:
          type: array
          items: {type: string}
          description: In a commit's results, the commits that a bisect blamed for a slowdown which this run saw in a range.
      description: From the commit's own run, to six decimals; null if it had none.
    Change:
      type: object
      required: [suite, name, metric, verdict, kind, from_commit, to_commit, unit, before, after, ratio, confirmed]
      properties:
        suite: {type: string}
        name: {type: string}
        metric: {type: string}
        verdict:
          enum: [regressed, improved]
        kind:
          enum: [run, step, creep]
          description: A run's own verdict, or what the history shows.
        from_commit: {type: string}
        to_commit: {type: string}
        definition_changed: {type: boolean, description: "Set if its suite's definition changed too, so that it may no longer measure the same thing."}
        seen_at: {type: string, description: "Set if a bisect found to_commit: the commit at which the history first has the new level."}
        unit: {type: string}
        before: {type: number}
        after: {type: number}
        ratio:
          type: [number, 'null']
          description: Null to or from zero.
        confirmed: {type: boolean, description: False for a step that fewer than five commits have shown so far.}
    Run:
      type: object
      required: [id, verdict, pull_request, branch, previous, current, testbed, job, created_at, benchmarks, regressed, improved, has_report, links]
      properties:
        id: {type: integer}
        verdict:
          enum: [error, wrong, regressed, unconfirmed, incomplete, improved, unchanged]
        pull_request:
          type: [integer, 'null']
        branch:
          type: [string, 'null']
        previous:
          type: [string, 'null']
        current: {type: string}
        testbed: {type: string}
        job:
          type: [integer, 'null']
        created_at: {type: string}
        benchmarks: {type: integer}
        regressed: {type: integer}
        improved: {type: integer}
        failed: {type: integer, description: The benchmarks that failed.}
        problems: {type: integer, description: 'The commands that failed, such as a build.'}
        narrowed: {type: boolean, description: Its job was limited to some suites or benchmarks.}
        subject: {type: [string, 'null'], description: That of the current commit.}
        has_report: {type: boolean, description: False once pruning has left only its commit's summary.}
        links: {type: object, description: 'Paths from the server''s own root, without a proxy''s prefix.'}
    Job:
      type: object
      required: [id, batch, kind, state, pull_request, branch, commit, testbed, from_fork, suites, filters, accepted, progress, detail, run, created_at, started_at, ended_at]
      properties:
        id: {type: integer}
        batch: {type: integer, description: Shared by the jobs that do the same on each testbed.}
        kind:
          enum: [pull_request, branch, merge_group, commit, scan, scheduled, bisect]
        state:
          enum: [draft, unapproved, queued, running, done, cancelled, failed]
          description: A job that made a report is done, whatever its verdict.
        pull_request:
          type: [integer, 'null']
        branch:
          type: [string, 'null']
        commit:
          type: [string, 'null']
        testbed:
          type: [string, 'null']
        from_fork: {type: boolean}
        suites:
          type: array
          items: {type: string}
        filters:
          type: array
          items: {type: string}
        accepted:
          type: [object, 'null']
          required: [by, reason, at]
          properties:
            by: {type: string}
            reason: {type: string}
            at: {type: string}
        progress:
          type: [string, 'null']
        detail:
          type: [string, 'null']
        run:
          type: [integer, 'null']
        created_at: {type: string}
        started_at:
          type: [string, 'null']
          description: Its latest start.
        ended_at:
          type: [string, 'null']
        regression:
          type: [integer, 'null']
          description: The one that it bisects.
    RegressionState:
      enum: [open, accepted, fixed, not_reproduced]
    Regression:
      type: object
      required: [id, state, title, testbed, commit, previous, current, pull_request, ratio, run, bisect_job, accepted, fixed_by, note, created_at, updated_at, benchmarks]
      properties:
        id: {type: integer}
        state: {$ref: '#/components/schemas/RegressionState'}
        title: {type: string}
        testbed: {type: string}
        commit: {type: [string, 'null'], description: 'The culprit, once it is known.'}
        subject: {type: [string, 'null'], description: The culprit's.}
        previous: {type: [string, 'null'], description: It began after this commit.}
        current: {type: string, description: It began no later than this commit.}
        pull_request: {type: [integer, 'null'], description: The culprit's.}
        ratio: {type: [number, 'null'], description: Of the benchmark that got worst.}
        run: {type: integer, description: The evidence.}
        bisect_stopped: {type: boolean, description: Its bisect was cancelled. Reopening resumes it.}
        bisect_job: {type: [integer, 'null'], description: 'Its next step, while it is being bisected.'}
        bisect_steps: {type: integer, description: The steps that have been measured.}
        commits_in_range: {type: [integer, 'null'], description: 'Those after `previous`, up to `current`.'}
        accepted:
          type: [object, 'null']
          required: [by, reason]
          properties:
            by: {type: string}
            reason: {type: string}
        fixed_by: {type: [string, 'null'], description: The first measured commit at which every benchmark had recovered.}
        note: {type: [string, 'null']}
        created_at: {type: string}
        updated_at: {type: string}
        benchmarks:
          type: array
          description: A report's rows, without their samples. One that was renamed afterwards has a `later_name`.
          items:
            type: object
            required: [suite, name, metric, unit, previous, current, ratio, interval, fixed_by]
