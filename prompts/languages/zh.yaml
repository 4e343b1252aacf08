name: Chinese
# Japanese shares these characters, but mixes them with kana.
markers: '(?<![\u3040-\u30ff])[\u4e00-\u9fff](?![^\u3040-\u30ff]{0,40}[\u3040-\u30ff])'

labels:
  POSITION: [立场, 观点, 立場]
  ARGUMENTS: [论据, 论点, 理由]
  PROPOSAL: [提议, 方案]
  CONCERNS: [顾虑, 担忧]
  OPTION: [选项, 选择, 選項]
  CONFIDENCE: [置信度, 信心, 信心度]
  DISAGREEMENTS: [分歧, 异议]
  REFINED PROPOSAL: [改进方案, 修订方案, 方案]
  PERSUADED BY: [被谁说服, 说服我的是]
  WOULD CHANGE MY MIND: [改变想法的条件, 什么会改变我的想法]
  BRIDGES: [桥梁]
  BELIEFS: [信念]
  WEAKEST POINT: [最弱论点]
  STRONGEST POINT: [最强论点]
  EVIDENCE GAPS: [证据缺口]
  MIDDLE GROUND: [折中方案]
  CONCESSION: [让步]
  QUESTIONS: [问题]
  ANSWERS: [回答]
  ANSWER: [回答]
  AMENDMENT: [修正]
  OPTIONS: [选项]
  DOMAIN: [领域]
  LANGUAGE: [语言]
  ASSUMPTION: [假设]
  SUMMARY: [摘要, 总结]
  CONSENSUS: [共识]
  RECOMMENDATION: [建议]
  RISKS: [风险]
  HIGHLIGHTS: [亮点, 要点]
  CRUX: [关键, 关键点]
  OPEN QUESTIONS: [未决问题]
  CONCLUSION: [结论]
  ONLY IF: [前提, 仅当]
  FOR: [推荐选项]
  TITLE: [标题]

keywords:
  out_of: [分(满分]
  because: [因为]
  new: [新选项, 新方案]
  option: [选项, 方案]
  none: [无, 没有, 暂无]
  off_topic: [离题]
  'yes': [是, 有]
  'no': [否, 没有]
  quoted: [引用]
  inferred: [推断]
  not_covered: [未涵盖, 未涉及]
  wrong: [错误]
  contradictory: [矛盾]

openings:
  choose: 最佳选择是“{option}”，因为
  reconsider: 如果
  options: 你可以
  first_step: 第一步是
  choose_if: 选择“{option}”的条件是

words:
  recommended: 建议行动
  participants: 参与者
  consensus_title: 共识
  disagreements_title: 主要分歧
  changed: 辩论带来的变化
  risks: 未解决的风险
  highlights_title: 辩论亮点
  argue_consensus_title: 一致之处
  argue_disagreements_title: 真正的分歧
  argue_highlights_title: 最有力的论点
  concessions: 让步记录
  open_questions: 未决问题
  conclusion: 综合结论
  gaps: 缺口
  covered: 已得到回答的问题
  sources: 来源
  notes: 说明
  transcript: 完整记录
  synthesis_raw: 综述原文
  chart: 各轮投票
  agent: 智能体
  lens: 视角
  round: 第 {number} 轮
  consensus: 共识：{seats} 个智能体中有 {seats} 个选择{option}
  agreement: 意见一致：{seats} 个智能体中有 {seats} 个选择{option}
  majority: 多数：{seats} 个智能体中有 {votes} 个选择{option}
  deadlock: 僵局：{seats} 个智能体中没有选项过半
  examined: 已审视：{questions} 个问题中有 {gaps} 个发现缺口或错误
  effective: '{seats} 个智能体中只有 {usable} 个在最后一轮给出了可用的发言。'
  stands: 先前的决定维持不变。
  amended: 先前的决定需要修正。
  reversed: 先前的决定被推翻。
  undecided: 先前的决定不再确定，因为现在没有选项获得多数。
  new_fact: 此后的新情况：{fact}
  facts: 智能体：{seats} · 轮数：{rounds}（{reason}） · {date} · 模型：{models} · 费用：{cost}
  unknown: 未知
  converged: 已收敛
  stable: 稳定：连续两轮无人改变
  nothing_new: 不再有新内容
  synthesis_ready: 所有异议都已得到回应
  max_rounds: 达到轮数上限
  budget: 因预算停止
  stopped: 被用户停止
  unfinished: 未完成
  weak: 本次辩论使用小型内置模型（{model}），其建议并不可靠，请勿据此做真正的决定。
  no_synthesis: 报告不完整：尚无总结，只有投票和发言。运行 `synthesize {id}` 即可生成。
  nothing: 无记录。
  mind: 改变想法的条件：{text}
  unlisted: 未列出的选项
  filed: 由主持人归类
  excluded: 已排除：{reason}
  blind: 各自独立作出了这一选择（置信度 {confidence}）。
  later: 经过辩论才达成（置信度 {confidence}）。
  switch: '{agent}从“{before}”改为“{after}”'
  persuaded: 被{agent}说服
  unexplained: 未作解释：没有引用其他智能体先前的发言
  refiled: 先前的投票只是主持人的解读
  no_switch: 没有人改变选项。
  same_model: 所有智能体使用同一模型，因此它们的一致不是独立的证据。
  assumed: 假设：{text}
  last_usable: 最后一次可用的发言
  amendment: '{agent} 建议修正方案：{text}'
  opinion: 是意见，不是证据
  lookup_failed: '{agent} 的 {source} 查询失败：{error}'
  chart_key: 颜色表示选项，条形表示置信度（满分 10）。虚线格由主持人归类。
  commit_messages: 提交说明
  contents: 目录
  back_to: 返回
  top: 顶部
  decided_before: 此前的决定
  earlier_report: 打开此前的报告
  part_number: 第 {number} 部分
  you_said: 本轮开始前，你说
  plainly: '{outcome}。'
  conditionally: '{outcome}，但附带条件。'
  still_differ: 分歧仍然存在。
  judgement_call: 分歧仍然存在，需要自行权衡。
  only_if: 前提：{text}（{agent}）
  rider: 投票附言：{text}（{agent}）
  departs: 此建议与投票结果不符。撰写者推荐：{text}
  not_unanimous: 撰写者称所有智能体意见一致，但计票结果并非如此。
  material: 材料：{names}
  and_more: '{names} 等（另有 {count} 项）'
  clarified: 你的补充：{text}
  model: 模型
  final_vote: 最终投票
  settled: 所有人选择了同一选项
  conceded: '{agent}向{to}让步'
  no_such_turn: 未核实：没有可用的发言 {text}
  no_such_source: 未核实：未检索到 {text}
  no_such_line: 未核实：智能体未看到 {text}
  misquoted: 未核实：所引内容中没有“{text}”
  shortened: 未核实：“{text}”省略了文字
  withheld: 未向智能体展示（{reason}）：{names}
  masked: 已遮蔽的机密：{names}
  probe_quoted: 引自材料
  probe_inferred: 推断
  probe_not_covered: 未涵盖
  probe_wrong: 错误
  probe_contradictory: 自相矛盾
  probe_misquoted: 声称引用，但材料中没有
  probe_unmarked: 已回答，但未说明依据
  probe_unanswered: 未回答
  approve: 批准
  request_changes: 需要修改
  incomplete: 未完成
  review_title: 评审：{name}
  focus: 重点：{text}
  review_facts: 智能体：{seats} · 部分：{rounds} · {date} · 模型：{models} · 费用：{cost}
  empty_change: 没有可评审的改动。
  found: 发现：{counts}。
  found_nothing: 没有发现问题。
  blocker: 阻断
  major: 严重
  minor: 轻微
  confirmed: 已确认
  unconfirmed: 未确认
  refuted: 已排除
  no_evidence: 核查者未给出可作定论的代码行
  unchecked: 核查者未处理此项
  still_open: 仍未解决
  new: 新增
  fixed: 已修复
  optional_title: 轻微且可选
  fixed_title: 已修复
  ruled_out: 已排除
  evidence: 见 {text}
  fix: 修复
  checker: 核查者
  found_by: '{seats} 位中有 {count} 位发现'
  by_checker: 由核查者发现
  by_code: 由程序发现
  lacks_seat: 有评审者未给出可用的回复。
  lacks_checker: 核查者未给出可用的回复。
  lacks_part: 部分改动未经评审。
  secret_title: 改动涉及机密文件
  secret_detail: 此类文件通常包含凭据，因此其内容未被发送，也未经评审。
  secret_fix: 请勿将其纳入仓库，并更换曾经提交过的凭据。
  mapped: '{name}（{count} 个文件的索引）'
  read: 已阅读：{names}
  searched: 已搜索：{names}
  no_lookups: 未进行任何查阅，智能体只看到了文件夹的索引。
  crosses_vendors: 不同厂商的模型意见一致（{vendors}）。
  one_vendor: 只有一家厂商的模型支持（{vendors}）。
  earlier_decision: 本次重启了 {id}，其结论为“{option}”。
  earlier_debate: 本次重启了 {id}。
  known_fact: 此前已知：{fact}
  remark: 第 {number} 轮之前，你说：{text}
  followup: 追问
  option: 选项
  mean_place: 平均名次
  places: 所得名次
  differ_most: 分歧最大的是“{option}”：
  crux_title: 什么会改变答案

# Shipped roles, parts and reasons, by their English names.
terms:
  Architect: 架构师
  Pragmatist: 务实派
  Critic: 批评者
  Operator: 运维工程师
  Junior Developer: 初级开发者
  Security Engineer: 安全工程师
  Performance Engineer: 性能工程师
  User Advocate: 用户代言人
  Business Strategist: 商业策略师
  Engineer: 工程师
  Designer: 设计师
  Support Lead: 客服主管
  Data Analyst: 数据分析师
  Sales Lead: 销售主管
  Optimist: 乐观派
  Skeptic: 怀疑派
  Synthesizer: 综合者
  Competitor: 竞争对手
  Investor: 投资人
  Executor: 执行者
  Customer: 客户
  Contrarian: 唱反调者
  Finance Lead: 财务主管
  Minimalist: 极简派
  Futurist: 未来派
  Historian: 历史学家
  Compliance Officer: 合规官
  Experimenter: 实验派
  Maintainer: 维护者
  Team Lead: 团队负责人
  Ethicist: 伦理学家
  Outsider: 局外人
  Risk Manager: 风险经理
  Closer: 拍板者
  for: 正方
  against: 反方
  advocate: 魔鬼代言人
  questioner: 提问者
  defender: 辩护者
  refused: 拒绝回答
  cut off: 被截断
  empty: 空白
  failed: 失败
  off topic: 离题
  secret: 机密
  binary: 二进制
  ignored: 已忽略
  generated: 自动生成
  Eager intern: 热心的实习生
  Aerospace engineer: 航空航天工程师
  AI systems analyst: AI 系统分析师
  Economist: 经济学家
  Veteran operations lead: 资深运营主管
  Security red-teamer: 安全红队成员
  Correctness Reviewer: 正确性评审
  Integration Reviewer: 集成评审
  Reliability Reviewer: 可靠性评审
  Test Reviewer: 测试评审
  Security Reviewer: 安全评审
  Performance Reviewer: 性能评审
  Implementer: 实施者
