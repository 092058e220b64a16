// Lays the graph out in the order of telling: passages on the left, claims on the right.
// Every edge has a port of its own at each end, and its label sits there, so no label or box is ever crossed.

const [LEFT, MIDDLE, RIGHT, STUB, LANE] = [250, 150, 290, 124, 12];
const [HEIGHT, PORT, GAP, CORNER, EDGE] = [70, 28, 14, 8, 4];

const isRight = node => node.kind === 'claim' || node.kind === 'cause';

/** Shorter edges get the inner lanes, and two share a lane only if they do not overlap. */
function assignLanes(edges) {
    const lanes = [];
    for (const edge of edges.toSorted((a, b) => Math.abs(a.y1 - a.y2) - Math.abs(b.y1 - b.y2))) {
        const [top, bottom] = [Math.min(edge.y1, edge.y2), Math.max(edge.y1, edge.y2)];
        const free = lanes.findIndex(lane => lane.every(([from, to]) => to < top || from > bottom));
        edge.lane = free < 0 ? lanes.push([]) - 1 : free;
        lanes[edge.lane].push([top, bottom]);
    }
    return lanes.length ? STUB + lanes.length * LANE : 0;
}

function stack(boxes) {
    let [left, right, event] = [EDGE, EDGE, undefined];
    for (const box of boxes) {
        if (box.node.event !== event) left = right = Math.max(left, right);
        event = box.node.event;
        box.height = Math.max(HEIGHT, PORT * (Math.max(box.inner.length, box.outer.length) + 0.3));
        box.y = box.right ? right : left;
        if (box.right) right += box.height + GAP;
        else left += box.height + GAP;
    }
    return Math.max(left, right) - GAP + EDGE;
}

function route(line) {
    const { from, to, y1, y2 } = line;
    const out = from.right === (from.right === to.right) ? 1 : -1; // the way that it leaves its source
    const x1 = from.x + (out > 0 ? from.width : 0);
    line.label = { x: x1 + 8 * out, y: y1 - 5, anchor: out > 0 ? 'start' : 'end' };
    if (from.right !== to.right) {
        const [bend, x2] = [x1 + out * 84, x1 + out * MIDDLE];
        line.path = `M${x1} ${y1}H${bend}C${bend + out * 34} ${y1} ${x2 - out * 48} ${y2} ${x2 - out * 12} ${y2}H${x2}`;
        return;
    }
    const [x, down] = [x1 + out * (STUB + line.lane * LANE), Math.sign(y2 - y1) * CORNER];
    line.path = `M${x1} ${y1}H${x - out * CORNER}Q${x} ${y1} ${x} ${y1 + down}V${y2 - down}Q${x} ${y2} ${x - out * CORNER} ${y2}H${x1}`;
}

export function layout(nodes, edges) {
    const boxes = nodes.map((node, order) => ({ node, order, right: isRight(node), inner: [], outer: [] }));
    const byId = new Map(boxes.map(box => [box.node.id, box]));
    const lines = edges.map(edge => ({ edge, from: byId.get(edge.source), to: byId.get(edge.target) }));
    for (const line of lines) {
        const side = line.from.right === line.to.right ? 'outer' : 'inner';
        line.from[side].push({ line, end: 'y1', other: line.to.order });
        line.to[side].push({ line, end: 'y2', other: line.from.order });
    }
    const height = stack(boxes);
    for (const box of boxes) {
        // Round the outside, the nearest neighbour takes the outermost port, so that the arcs nest.
        const nested = (a, b) => (a.other > box.order) - (b.other > box.order) || b.other - a.other;
        for (const ports of [box.inner.sort((a, b) => a.other - b.other), box.outer.sort(nested)]) {
            ports.forEach(({ line, end }, at) => { line[end] = box.y + box.height / 2 + PORT * (at - (ports.length - 1) / 2); });
        }
    }
    const [before, after] = [false, true].map(right => assignLanes(lines.filter(({ from, to }) => from.right === right && to.right === right)));
    for (const box of boxes) Object.assign(box, box.right ? { x: EDGE + before + LEFT + MIDDLE, width: RIGHT } : { x: EDGE + before, width: LEFT });
    lines.forEach(route);
    return { boxes, lines, height, width: 2 * EDGE + before + LEFT + MIDDLE + RIGHT + after };
}
