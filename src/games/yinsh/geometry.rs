//! The 85 points. A point is `11 * column + number - 1`, and a set of points has that bit for each.
//!
//! The unused bits surround the board, so no single step from a point wraps round to another.

pub(super) use crate::game::ones as each_point;

pub(super) type Points = u128;

/// The lowest and highest number in each column.
pub(super) const COLUMNS: [(usize, usize); 11] =
    [(2, 5), (1, 7), (1, 8), (1, 9), (1, 10), (2, 10), (2, 11), (3, 11), (4, 11), (5, 11), (7, 10)];

/// What one step up each of the three axes adds to a point.
pub(super) const STEPS: [usize; 3] = [1, 11, 12];

pub(super) const CENTRE: usize = point_at(5, 6);

pub(super) const fn point_at(column: usize, number: usize) -> usize {
    11 * column + number - 1
}

pub(super) const BOARD: Points = {
    let (mut board, mut column) = (0, 0);
    while column < COLUMNS.len() {
        let (lowest, highest) = COLUMNS[column];
        board |= (2 << point_at(column, highest)) - (1 << point_at(column, lowest));
        column += 1;
    }
    board
};

/// The fewest steps along lines from one point to another.
pub(super) const fn distance(from: usize, to: usize) -> usize {
    let (across, up) = ((to / 11) as isize - (from / 11) as isize, (to % 11) as isize - (from % 11) as isize);
    (across.abs() + up.abs() + (across - up).abs()) as usize / 2
}

/// The points at each distance from the centre.
pub(super) const CIRCLES: [Points; 6] = {
    let (mut circles, mut point) = ([0; 6], 0);
    while point < 121 {
        if BOARD >> point & 1 == 1 {
            circles[distance(CENTRE, point)] |= 1 << point;
        }
        point += 1;
    }
    circles
};

/// The points from `point` to the edge in one direction, without `point` itself.
pub(super) const fn ray(point: usize, step: usize, upward: bool) -> Points {
    let (mut ray, mut next): (Points, Points) = (0, 1 << point & BOARD);
    while next != 0 {
        next = BOARD & if upward { next << step } else { next >> step };
        ray |= next;
    }
    ray
}

/// The points that share a line with `point`.
pub(super) fn lines_through(point: usize) -> Points {
    STEPS.iter().fold(0, |lines, &step| lines | ray(point, step, true) | ray(point, step, false))
}

/// By the difference between two points on a line: the points between them if the lower is point 0, and their axis.
static SPANS: ([Points; 128], [u8; 128]) = {
    let (mut spans, mut axes, mut index) = ([0; 128], [0; 128], 0);
    while index < 3 * 9 {
        let (axis, length) = (index / 9, index % 9 + 1);
        let (step, difference) = (STEPS[axis], STEPS[axis] * length);
        axes[difference] = axis as u8;
        if length > 1 {
            spans[difference] = spans[difference - step] | 1 << (difference - step);
        }
        index += 1;
    }
    (spans, axes)
};

/// The points strictly between two on one line.
#[inline(always)]
pub(super) fn between(from: usize, to: usize) -> Points {
    SPANS.0[from.abs_diff(to) % 128] << (from.min(to) % 128)
}

/// The axis of the line that two points share.
#[inline(always)]
pub(super) fn axis_of(from: usize, to: usize) -> usize {
    usize::from(SPANS.1[from.abs_diff(to) % 128]).min(2)
}

/// The set of one point. A load is quicker than a 128-bit shift.
#[inline(always)]
pub(super) fn only(point: usize) -> Points {
    static SINGLES: [Points; 128] = {
        let (mut singles, mut point) = ([0; 128], 0);
        while point < 128 {
            singles[point] = 1 << point;
            point += 1;
        }
        singles
    };
    SINGLES[point % 128]
}

#[inline(always)]
pub(super) fn size(points: Points) -> i32 {
    points.count_ones() as i32
}

pub(super) fn point_name(point: usize) -> String {
    format!("{}{}", char::from(b'a' + (point / 11) as u8), point % 11 + 1)
}

/// The point with a name such as `e10`.
pub(super) fn read_point(name: &str) -> Option<usize> {
    let (&letter, digits) = name.as_bytes().split_first()?;
    let number = match *digits {
        [digit @ b'1'..=b'9'] => digit - b'0',
        [b'1', digit @ (b'0' | b'1')] => 10 + digit - b'0',
        _ => return None,
    };
    let (column, number) = (usize::from(letter.checked_sub(b'a')?), usize::from(number));
    let &(lowest, highest) = COLUMNS.get(column)?;
    (lowest..=highest).contains(&number).then(|| point_at(column, number))
}
